"""One cell to a grade, a confidence or an id."""
