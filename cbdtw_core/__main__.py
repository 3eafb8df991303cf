"""`python -m cbdtw_core` is the `cbdtw` command."""

import sys

from cbdtw_core.cli import main

if __name__ == "__main__":
    sys.exit(main())
