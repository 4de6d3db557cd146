"""File to rows to accepted or rejected, for any kind of record."""
