"""Requests → replies, each paid for once. Only `models` knows Inspect."""
