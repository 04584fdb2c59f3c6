"""The `calibreport` command."""

from calibreport.cli.group import main

__all__ = ["main"]
