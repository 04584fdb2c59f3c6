"""Check a reading as a person would, and refuse one that is likely wrong."""
