"""Altair charts with no data: how each kind of figure lays out the rows that it is given."""
