import os
import re
import socket
import stat
import urllib.parse
import urllib.request

import pytest


def test_the_demo_serves_scores_and_stops(installation):
    demo = installation.serve("demo")
    password = demo.stdout.readline().split()[-1]
    assert installation.address.startswith("http://127.0.0.1:")
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor())

    def visit(path, **form):
        data = urllib.parse.urlencode(form).encode() or None
        with browser.open(installation.address + path, data, timeout=60) as response:
            return response.read().decode()

    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', visit(""))[1]
    assert "Old Mill Inn" in visit(
        "login/", username="demo", password=password, csrfmiddlewaretoken=token
    )
    page = visit("hotels/1/")
    assert "150 scored" in page
    assert "percentile of 400" in page
    assets = re.findall(r'"/(static/[^"]+)"', page)
    assert len(assets) == 4
    assert all(map(visit, assets))

    key = installation.run("create_api_key", "--org=demo").strip()
    assert installation.post_and_await_score(key, "Filthy, noisy and rude. Avoid!") == "negative"

    installation.stop()
    assert demo.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(demo.pid, 0)


def test_failures_are_one_line(installation):
    def failure(*arguments):
        result = installation.attempt(*arguments)
        assert (result.returncode, result.stdout) == (1, "")
        [line] = result.stderr.splitlines()
        return line

    assert "hotelplatform migrate" in failure("create_org", "acme")
    installation.run("migrate")
    installation.run("create_org", "acme")
    assert "taken" in failure("create_org", "acme")
    assert "no organisation 'other'" in failure("create_api_key", "--org=other")
    assert "absent.csv" in failure("import_reviews", "absent.csv", "--org=acme")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in failure("serve", f"--port={taken.getsockname()[1]}")


def test_the_secret_key_is_private_and_pages_need_no_torch(installation):
    script = (
        "import sys, hotelplatform.urls, listings.tasks, reviews.tasks, hotelplatform.runs.tasks;"
        "from django.conf import settings;"
        "print('torch' in sys.modules, settings.DEBUG)"
    )
    assert installation.run("shell", "--no-imports", "-c", script).split() == ["False", "False"]
    assert stat.S_IMODE((installation.folder / "data/secret_key").stat().st_mode) == 0o600
