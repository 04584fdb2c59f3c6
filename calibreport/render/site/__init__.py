"""The files of a site: the page and its figures."""
