"""Rows to runs: their names, their repeats and their assembly from several files."""
