"""A reply → its grade, and the probability of the option that it chose."""
