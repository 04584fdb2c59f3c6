"""Thresholds that carry a guarantee, and maps that correct a confidence."""
