"""Requests → replies, each paid for once. Only `models` and `outputs` know Inspect."""
