"""Which field means what: the options, and the inference that completes them."""
