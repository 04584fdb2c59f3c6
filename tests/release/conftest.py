collect_ignore = ["record.py"]  # A script, for a release's own Python.
