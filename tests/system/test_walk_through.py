"""Runs the commands of docs/using/api.md against a real server."""

import json
import re
import subprocess
import time
from pathlib import Path

import standardwebhooks

from tests.receiver import Receiver

DOCS = Path(__file__).parents[2] / "docs/using/api.md"


def test_the_walk_through(installation):
    installation.env["HOTELPLATFORM_WEBHOOK_NETWORKS"] = "127.0.0.1"
    installation.env["PATH"] = f"{Path(installation.program).parent}:{installation.env['PATH']}"
    installation.serve("serve")
    installation.run("create_org", "acme")
    (installation.folder / "reviews.csv").write_text("text,rating\nClean and quiet,5/5\n")
    blocks = re.findall(r"```sh\n(.*?)```", DOCS.read_text(), re.DOTALL)
    with Receiver() as receiver:
        script = "\n".join(["set -e", *blocks]).replace("https://example.com/hooks", receiver.url)
        result = subprocess.run(
            ["bash", "-c", script.replace("http://127.0.0.1:8000/", installation.address)],
            env=installation.env,
            cwd=installation.folder,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        for _ in range(600):
            if receiver.received:
                break
            time.sleep(0.1)
    hotel, webhook, review, batch, analysis, sentiment, scored, events, upload = map(
        json.loads, result.stdout.splitlines()
    )
    assert (hotel["id"], review["status"], upload["status"]) == (1, "pending", "importing")
    assert [item["outcome"] for item in batch["results"]] == ["created", "rejected"]
    assert [text["language"] for text in analysis["results"]] == ["zh", "en"]
    assert (sentiment["overall"]["positive"], sentiment["overall"]["negative"]) == (1, 1)
    assert [row["external_id"] for row in scored["results"]] == ["r2"]
    _, headers, body = receiver.received[0]
    assert standardwebhooks.Webhook(webhook["secret"]).verify(body, headers) in events["results"]
