"""Files or a DataFrame in, answers out. `load` is the way in."""
