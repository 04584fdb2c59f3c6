"""Rows and columns under a header."""
