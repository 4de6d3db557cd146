import pytest

from mlcore.files import atomic_write


def test_a_file_appears_only_once_it_is_whole_and_is_private(tmp_path):
    path = tmp_path / "file"
    with atomic_write(path) as file:
        file.write(b"new")
        assert not path.exists()
    assert path.read_bytes() == b"new"
    assert path.stat().st_mode & 0o077 == 0


def test_a_failed_or_refused_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"old")
    with pytest.raises(ZeroDivisionError), atomic_write(path) as file:
        file.write(b"new" * (1 // 0))
    with pytest.raises(FileExistsError), atomic_write(path, overwrite=False) as file:
        file.write(b"new")
    assert [found.read_bytes() for found in tmp_path.iterdir()] == [b"old"]
