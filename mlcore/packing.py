"""Reading a file that may or may not be compressed with gzip."""

import gzip
import zlib
from typing import IO, cast

GZIP_SIGNATURE = b"\x1f\x8b"
GZIP_ERRORS = (OSError, EOFError, zlib.error)  # What reading a damaged archive raises.


def gunzipped(file: IO[bytes]) -> IO[bytes]:
    """Return a stream of what a gzip file holds, or the same file if it is not one.

    The file must be seekable. The stream unpacks only what is read, so the caller limits the size.
    """
    file.seek(0)
    is_packed = file.read(len(GZIP_SIGNATURE)) == GZIP_SIGNATURE
    file.seek(0)
    return cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb")) if is_packed else file
