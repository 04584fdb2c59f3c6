"""Tables as cells, which every output prints in its own way."""
