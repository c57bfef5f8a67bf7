"""What an agent needs beside its loop: building, predicting, its history and its files."""
