"""Keeps the server's loopback address in the data folder, for workers that run apart from it."""

from pathlib import Path

DEFAULT_PORT = 8000


def record_port(data_folder: Path, port: int) -> None:
    (data_folder / "port").write_text(str(port))


def local_address(data_folder: Path) -> str:
    record = data_folder / "port"
    return f"http://127.0.0.1:{record.read_text() if record.exists() else DEFAULT_PORT}"
