"""Stops `make install` where torch or LightGBM cannot run. Old Pythons must be able to run this."""

import ctypes
import platform
import sys
from pathlib import Path

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
# LightGBM's wheel looks in Homebrew's folder and in MacPorts'.
MAC_OPENMP = ("/opt/homebrew/opt/libomp/lib/libomp.dylib", "/opt/local/lib/libomp/libomp.dylib")
USE_DOCKER = "Use Docker Compose instead: see docs/running/install.md."


def obstacle() -> str:
    """Say what stands in the way and what to do about it, or nothing."""
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        return (
            f"Python 3.11 to 3.14 is needed, and this is {platform.python_version()}. "
            "Name another, as in: make install PYTHON=python3.13"
        )
    if platform.system() == "Darwin":
        return _mac_obstacle()
    if platform.system() == "Linux":
        return _linux_obstacle()
    return f"Linux or macOS is needed. {USE_DOCKER}"


def _mac_obstacle() -> str:
    if platform.machine() != "arm64":
        return f"torch has no build for Intel Macs, nor for a Python under Rosetta. {USE_DOCKER}"
    if _version(platform.mac_ver()[0]) < (14,):
        return f"torch needs macOS 14 or later. {USE_DOCKER}"
    if not any(Path(path).exists() for path in MAC_OPENMP):
        return "LightGBM needs OpenMP. Run: brew install libomp"
    return ""


def _linux_obstacle() -> str:
    library, version = platform.libc_ver()
    if library != "glibc" or _version(version) < (2, 28):
        return f"torch needs a Linux with glibc 2.28 or later. {USE_DOCKER}"
    if platform.machine() not in ("x86_64", "aarch64"):
        return "torch needs an x86-64 or ARM64 processor."
    try:
        ctypes.CDLL("libgomp.so.1")
    except OSError:
        return "LightGBM needs OpenMP. Install libgomp1 with apt, or libgomp with dnf."
    return ""


def _version(text: str) -> "tuple[int, ...]":
    return tuple(int(part) for part in text.split(".")[:2])


if __name__ == "__main__":
    sys.exit(obstacle() or None)
