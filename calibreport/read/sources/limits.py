"""How much input is accepted. docs/configuration.md lists the same limits for users."""

MB = 1 << 20

ROW_BYTES = 64 * MB
DOCUMENT_BYTES = 4096 * MB
"""A JSON document, unlike JSONL or CSV, is held in memory whole."""
UNPACKED_BYTES = 512 * MB
"""What any compressed file may unpack to. A streamed one may go on to UNPACKED_RATIO."""
UNPACKED_RATIO = 200
SHEET_CELLS = 20_000_000
BROKEN_ROWS = 10_000
"""Past this many, a file is not read to its end unless they are to be skipped."""
FIELD_DEPTH = 6
"""Levels of nesting in which fields are looked for."""
RUNS = 20_000
SLICE_VALUES = 500
QUESTIONS = 10_000_000
LABEL_CHARACTERS = 100
"""A longer value is taken for question text, and not for the name of a benchmark or slice."""
