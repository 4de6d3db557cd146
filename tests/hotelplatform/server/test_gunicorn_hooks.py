import gc
import sys
from types import ModuleType

from hotelplatform.server import gunicorn_hooks


def is_searched(thing):
    return any(found is thing for found in gc.get_objects())


def test_only_a_request_that_imports_a_module_freezes_what_is_alive(monkeypatch):
    monkeypatch.setattr(gunicorn_hooks, "_frozen_modules", len(sys.modules))
    module = ModuleType("imported_late")
    try:
        gunicorn_hooks.post_request(None, None, None, None)
        assert is_searched(module)
        monkeypatch.setitem(sys.modules, module.__name__, module)
        gunicorn_hooks.post_request(None, None, None, None)
        assert not is_searched(module)
    finally:
        gc.unfreeze()
