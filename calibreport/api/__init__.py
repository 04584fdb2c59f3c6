"""The Python interface, and the whole jobs that it shares with the command line."""
