"""Lets an app offer its jobs, importers and hooks to a lower layer, which never names the app."""

from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

from django.utils.module_loading import import_string

Plugin = TypeVar("Plugin")

_all_paths: list[str] = []


def import_plugins() -> None:
    for path in _all_paths:
        import_string(path)


class Plugins(Mapping[str, Plugin], Generic[Plugin]):
    """Maps names to the classes or functions that apps register in `AppConfig.ready`.

    Each is given as a dotted path and imported on first use, which keeps every start fast.
    """

    def __init__(self) -> None:
        self._paths: dict[str, str] = {}

    def register(self, path: str, name: str = "") -> None:
        self._paths[name or path] = path
        _all_paths.append(path)

    def __getitem__(self, name: str) -> Plugin:
        plugin: Plugin = import_string(self._paths[name])
        return plugin

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
