import os
import shutil
import subprocess
import sys
import tarfile
import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from scripts import check_platform

ROOT = Path(__file__).parents[3]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


@pytest.mark.parametrize("minor", range(9, 17))
def test_make_and_pip_accept_the_same_pythons(monkeypatch, minor):
    monkeypatch.setattr(check_platform, "sys", SimpleNamespace(version_info=(3, minor, 1)))
    is_accepted = "PYTHON=" not in check_platform.obstacle()
    assert is_accepted == (f"3.{minor}.1" in SpecifierSet(PROJECT["requires-python"]))
    assert is_accepted == (11 <= minor <= 14)


@pytest.mark.parametrize(
    ("system", "machine", "version", "has_openmp", "advice"),
    [
        ("Darwin", "x86_64", "15.1", True, "Intel Macs"),
        ("Darwin", "arm64", "13.6.1", True, "macOS 14"),
        ("Darwin", "arm64", "14.0", False, "brew install libomp"),
        ("Darwin", "arm64", "26.1", True, ""),
        ("Linux", "x86_64", "2.17", True, "glibc 2.28"),
        ("Linux", "armv7l", "2.36", True, "ARM64"),
        ("Linux", "x86_64", "2.36", False, "libgomp1"),
        ("Linux", "aarch64", "2.28", True, ""),
        ("Windows", "AMD64", "", True, "Docker"),
    ],
)
def test_a_machine_is_told_what_it_lacks(monkeypatch, system, machine, version, has_openmp, advice):
    def load_library(name):
        if not has_openmp:
            raise OSError(name)

    platform = SimpleNamespace(
        system=lambda: system,
        machine=lambda: machine,
        mac_ver=lambda: (version,),
        libc_ver=lambda: ("glibc", version),
    )
    monkeypatch.setattr(check_platform, "platform", platform)
    monkeypatch.setattr(check_platform, "ctypes", SimpleNamespace(CDLL=load_library))
    monkeypatch.setattr(check_platform, "MAC_OPENMP", [__file__] if has_openmp else [])
    obstacle = check_platform.obstacle()
    assert advice in obstacle
    assert bool(obstacle) == bool(advice)


def test_make_install_stops_before_it_builds_anything(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "sitecustomize.py").write_text("import platform\nplatform.system = lambda: 'AIX'")
    done = subprocess.run(
        ["make", "install", f"PYTHON={sys.executable}"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode
    assert "Linux or macOS is needed" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_the_pinned_torch_is_the_newest_that_pip_may_choose():
    (torch,) = (Requirement(line) for line in PROJECT["dependencies"] if line.startswith("torch"))
    pinned = (ROOT / "constraints.txt").read_text().partition("torch==")[2].split()[0]
    assert pinned in torch.specifier
    assert f"2.{int(pinned.split('.')[1]) + 1}.0" not in torch.specifier


def test_openmp_starts_no_workers_on_a_mac():
    code = (
        "import sys; real, sys.platform = sys.platform, 'darwin'; import mlcore; "
        "sys.platform = real; import torch; print(torch.get_num_threads())"
    )
    env = {name: value for name, value in os.environ.items() if "_NUM_THREADS" not in name}
    assert subprocess.check_output([sys.executable, "-c", code], env=env) == b"1\n"


@pytest.mark.skipif(not shutil.which("wget"), reason="needs wget")
def test_spotlights_model_appears_whole_or_not_at_all_and_is_fetched_once(tmp_path):
    volume, archive, tokens = tmp_path / "volume", tmp_path / "en.tar.gz", os.urandom(50_000)
    volume.mkdir()
    (tmp_path / "tokens.mem").write_bytes(tokens)
    with tarfile.open(archive, "w:gz") as file:
        file.add(tmp_path / "tokens.mem", "en/model/tokens.mem")
    (tmp_path / "cut.tar.gz").write_bytes(archive.read_bytes()[:30_000])
    command = [part.replace("$$", "$") for part in SERVICES["spotlight-model"]["command"]]

    def fetch(name):
        env = os.environ | {"MODEL_URL": f"http://127.0.0.1:{server.server_port}/{name}"}
        return subprocess.run(command, cwd=volume, env=env).returncode == 0

    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert not fetch("absent.tar.gz")
        assert not fetch("cut.tar.gz")
        assert not (volume / "en").exists()
        assert fetch("en.tar.gz")
        assert fetch("absent.tar.gz")
        server.shutdown()
    assert [path.name for path in volume.iterdir()] == ["en"]
    assert (volume / "en/model/tokens.mem").read_bytes() == tokens
