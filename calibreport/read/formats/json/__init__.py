"""JSON, as one document or as a row a line."""
