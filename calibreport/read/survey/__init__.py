"""The one pass over a file, which keeps what any mapping of it could need."""
