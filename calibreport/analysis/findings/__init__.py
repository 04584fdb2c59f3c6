"""What the figures show, in sentences."""
