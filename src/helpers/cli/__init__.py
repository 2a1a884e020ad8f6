"""The commands, and the runner of notebooks. Each is imported only when it is called."""

from helpers.cli.arguments import main

__all__ = ["main"]
