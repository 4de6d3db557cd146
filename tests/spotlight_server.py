"""A stand-in for DBpedia Spotlight on 127.0.0.1, which answers as its /rest/annotate does."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl

PLACE = "Schema:Place,DBpedia:Place"
# Surface form: resource and types.
RESOURCES = {
    "Old Trafford": ("Old_Trafford", PLACE),
    "Temple Bar": ("Temple_Bar,_Dublin", PLACE),
    "Dún Laoghaire": ("Dún_Laoghaire", PLACE),
    "beach": ("Beach", PLACE),
    "park": ("Park", PLACE),
    "station": ("Train_station", PLACE),
    "croissant": ("Croissant", "DBpedia:Food"),
    "Netflix": ("Netflix", "Schema:Organization,DBpedia:Company"),
}
HANG, HANG_UP = "hang", "hang up"


@contextmanager
def spotlight_server(resources=RESOURCES, *, requests=None, faults=()):
    """Yield the server's URL.

    Each request is appended to `requests`. The first ones are answered from `faults`: HANG,
    HANG_UP or (status, body).
    """
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.resources, server.faults, server.closing = resources, iter(faults), Event()
    server.requests = [] if requests is None else requests
    thread = Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
        thread.join()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.requests.append({"path": self.path, "headers": self.headers, "form": form})
        fault = next(self.server.faults, None)
        if fault == HANG:
            self.server.closing.wait()
        elif fault != HANG_UP:
            self.reply(*(fault or self.answer(form)))

    def answer(self, form):
        if self.path != "/rest/annotate":
            return 404, ""
        if self.headers.get_content_type() != "application/x-www-form-urlencoded":
            return 415, ""
        if not form.get("text", "").strip():
            return 400, "No text."
        if self.headers["Accept"] != "application/json":
            return 200, "<html></html>"
        return 200, json.dumps(annotation(form, self.server.resources), ensure_ascii=False)

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body.encode())))
        if 300 <= status < 400:
            self.send_header("Location", "/rest/annotate")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


def annotation(form, resources):
    text, wanted = form["text"], form.get("types", "")
    found = [
        {
            "@URI": f"http://dbpedia.org/resource/{name}",
            "@support": "100",
            "@types": types,
            "@surfaceForm": surface,
            "@offset": str(text.index(surface)),
            "@similarityScore": "0.99",
            "@percentageOfSecondRank": "0.0",
        }
        for surface, (name, types) in resources.items()
        if surface in text and (not wanted or set(wanted.split(",")) & set(types.split(",")))
    ]
    echo = {
        "@text": text,
        "@confidence": form.get("confidence", "0.5"),
        "@support": "0",
        "@types": wanted,
        "@sparql": "",
        "@policy": "whitelist",
    }
    return echo | ({"Resources": found} if found else {})
