"""A file that passes any of these limits is refused."""

MAX_UPLOAD_BYTES = 250_000_000
MAX_BYTES = 2_000_000_000  # Of a file, unpacked.
MAX_PARTS = 20_000  # Files in a zip, or sheets in a workbook.
MAX_ROWS = 5_000_000
MAX_LINES = 20_000_000  # Empty ones, and those within a cell, count too.
MAX_COLUMNS = 2000
MAX_LINE_CHARACTERS = 5_000_000
MAX_CELL_CHARACTERS = 1_000_000
MAX_BROKEN_QUOTES = 100
HEADER_WITHIN_ROWS = 20
# These two are parsed whole, in memory.
MAX_JSON_CHARACTERS = 50_000_000
MAX_WORKBOOK_MEMORY = 1_500_000_000
MAX_JSON_DEPTH = 32


def megabytes(size: int) -> str:
    return f"{size // 10**6:,} MB"
