"""NumPy arrays in, numbers out. Nothing here knows a name, a file or a format."""
