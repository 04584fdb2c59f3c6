"""Find and open files, within the limits and under their settings."""
