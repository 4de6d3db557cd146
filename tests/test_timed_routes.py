import re
import runpy
from fnmatch import fnmatch
from pathlib import Path

from django.urls import resolve

from tests.routes import route_names


def test_the_benchmark_times_or_excuses_every_route():
    listed = runpy.run_path(Path(__file__).parents[1] / "benchmarks/serving_requests.py")
    addresses = [*listed["PAGES"], *listed["EXPORTS"], *listed["POSTS"]]
    paths = {re.sub("{.*?}", "1", address.partition("?")[0]) for address in addresses}
    untimed = set(route_names()) - {resolve(path).view_name for path in paths}
    excuses = [pattern for patterns in listed["UNTIMED"].values() for pattern in patterns]
    assert {name for name in untimed if not any(fnmatch(name, e) for e in excuses)} == set()
    assert [e for e in excuses if not any(fnmatch(name, e) for name in untimed)] == []
