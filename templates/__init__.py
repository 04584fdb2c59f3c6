"""Jinja pages and partials, with the CSS and JavaScript that the page inlines."""
