"""Questions and a model → native rows: the work of `calibreport run`."""
