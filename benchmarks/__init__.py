"""Seeded, simulated inputs, and the timing of whole processes on them."""
