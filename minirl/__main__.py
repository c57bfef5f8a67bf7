"""`python -m minirl` is the `minirl` command."""

import sys

from minirl.tools._cli import main

if __name__ == "__main__":
    sys.exit(main())
