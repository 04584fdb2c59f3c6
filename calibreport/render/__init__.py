"""A Report and its charts in; HTML, Markdown, JSON, CSV and LaTeX out."""
