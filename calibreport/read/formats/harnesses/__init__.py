"""The logs of evaluation tools."""
