"""Run one benchmark's `main()`, with no traceback for what the user can put right."""

import sys
from importlib import import_module

from helpers.errors import UserError

if __name__ == "__main__":
    try:
        sys.exit(import_module(f"bench.{sys.argv.pop(1)}").main())
    except UserError as error:
        sys.exit(f"Error: {error}")
