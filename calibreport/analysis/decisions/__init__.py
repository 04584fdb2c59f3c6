"""From figures to decisions: what to let through, how to read a confidence, what to recheck."""
