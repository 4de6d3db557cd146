"""Runs the commands and the server of one version of the program, in a data folder of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2

OURS = Path(__file__).resolve().parent.parent
PROGRAM = [sys.executable, "-m", "hotelplatform"]
ORG = "--org=benchmark"
MARKET = [ORG, "--market=M"]


class Installation:
    def __init__(self, folder, source=OURS):
        env = {"PYTHONPATH": str(source), "HOTELPLATFORM_DATA": str(folder)}
        self.options = {
            "cwd": source,
            "env": os.environ | env | {"DATABASE_URL": "", "REDIS_URL": ""},
            "text": True,
        }
        if not folder.exists():
            self.run("migrate")
            self.run("create_org", "benchmark")

    def run(self, *arguments):
        return subprocess.check_output([*PROGRAM, *arguments], **self.options)

    def start(self, *arguments, stdout=subprocess.PIPE):
        return subprocess.Popen([*PROGRAM, *arguments], stdout=stdout, **self.options)

    @contextmanager
    def serving(self, *options):
        """Yield the server's process, and a client whose every request takes a new connection."""
        key = self.run("create_api_key", ORG).strip()
        with self.start("serve", "--port=0", *options) as server:
            try:
                with httpx2.Client(
                    base_url=server.stdout.readline().split()[-1] + "api/v1/",
                    headers={"Authorization": f"Bearer {key}", "Connection": "close"},
                    event_hooks={"response": [httpx2.Response.raise_for_status]},
                    timeout=300,
                    trust_env=False,
                ) as api:
                    yield server, api
            finally:
                server.terminate()

    def add_offer(self, listings):
        """Train a market on the file, and enter an offer in it. Its id is returned."""
        self.run("import_listings", listings.resolve(), *MARKET)
        self.run("train_offers", *MARKET)
        with self.serving("--web-only") as (_, api):
            hotel = api.post("hotels/", json={"name": "Ours"}).json()["id"]
            [market] = api.get("markets/").json()["results"]
            offer = {
                "name": "Bright flat by the station",
                "description": "A quiet flat with a new kitchen, ten minutes from the centre.",
                "room_type": "Entire home/apt",
                "accommodates": 2,
                "bedrooms": 1,
                "price": 95,
                "minimum_nights": 2,
                "amenities": ["Wifi", "Kitchen", "Heating"],
            }
            ids = {"hotel": hotel, "market": market["id"], "listing": "ours"}
            return api.post("offers/", json=offer | ids).json()["id"]
