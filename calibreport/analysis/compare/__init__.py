"""One run against another, and the gates that rest on it."""
