"""What the core leans on and the course does not teach: checks, building, bookkeeping."""
