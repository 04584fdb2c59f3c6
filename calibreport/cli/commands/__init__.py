"""A module for each command. Each imports its job only when it runs, so `--help` is quick."""
