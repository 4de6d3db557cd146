import gzip
import io

import pytest

from mlcore.packing import GZIP_ERRORS, gunzipped


@pytest.mark.parametrize("content", [b"", b"x", b"name,price\n"])
def test_a_packed_and_a_plain_file_read_the_same(content):
    assert gunzipped(io.BytesIO(content)).read() == content
    assert gunzipped(io.BytesIO(gzip.compress(content))).read() == content


def test_an_archive_that_is_cut_short_fails_when_read():
    with pytest.raises(GZIP_ERRORS):
        gunzipped(io.BytesIO(gzip.compress(b"name,price\n")[:-9])).read()
