"""What the page and report.md say, as sentences and tables that their templates only print."""
