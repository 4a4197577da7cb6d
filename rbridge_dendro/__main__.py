"""`python -m rbridge_dendro`."""

import sys

from rbridge_dendro.cli import main

if __name__ == "__main__":
    sys.exit(main())
