"""Where no reading is plainly right, the options that a refusal offers."""
