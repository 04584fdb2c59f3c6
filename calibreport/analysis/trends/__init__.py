"""Calibration over release dates, and over variants that are numbers or dates."""
