"""Complete a mapping from names, places and values, or refuse and offer the ways in."""
