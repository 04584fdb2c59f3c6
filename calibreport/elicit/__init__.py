"""Questions and a model → native rows. `models` is the only module that knows Inspect."""
