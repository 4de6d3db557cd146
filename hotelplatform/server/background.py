"""Provides the base of the commands that keep working in the background: `worker` and `beat`."""

from typing import Any

from hotelplatform.common.commands import PlatformCommand
from hotelplatform.common.plugins import import_plugins


class BackgroundCommand(PlatformCommand):
    """Imports every plugin before it starts a thread, forks or handles a signal.

    Threads that import at once can each meet the other's half-made module. An interrupt in
    mid-import can be lost, and leave Python's import lock held for good.
    """

    def execute(self, *args: Any, **options: Any) -> Any:
        import_plugins()
        return super().execute(*args, **options)
