import http.server
import threading


class Receiver(http.server.ThreadingHTTPServer):
    """On loopback. It gives each of `replies` once, and then 204."""

    def __init__(self):
        self.received, self.replies, self.connections = [], [], 0
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.server.received.append((self.path, dict(self.headers), body))
            reply = self.server.replies.pop(0) if self.server.replies else (204, {})
            if callable(reply):
                return reply(self.wfile)
            self.send_response(reply[0])
            for name, value in reply[1].items():
                self.send_header(name, value)
            self.end_headers()

        def log_message(self, *arguments):
            pass
