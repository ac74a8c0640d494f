"""A stand-in for an OpenAI-compatible server, on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", **message):
    choice = {"index": 0, "finish_reason": finish_reason}
    choice["message"] = {"role": "assistant", "content": content, **message}
    usage = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10}
    return 200, {"object": "chat.completion", "choices": [choice], "usage": usage}


def error(status, message, code=None, **headers):
    return status, {"error": {"message": message, "code": code}}, {"retry-after-ms": "1", **headers}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = json.loads(request["messages"][-1]["content"])["text"]
        self.server.requests.append(request | {"headers": self.headers, "path": self.path})
        self.server.texts.append(text)
        reply = self.server.reply(text)
        status, body, *headers = completion(reply) if isinstance(reply, str) else reply
        kind = "text/html" if isinstance(body, str) else "application/json"
        with suppress(OSError):  # The client may have given up.
            self.send_response(status)
            for name, value in {"Content-Type": kind, **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@contextmanager
def chat_server(reply):
    """`reply(text)` gives the words, or a status, a body and perhaps headers."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.reply, server.requests, server.texts = reply, [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.spec = f"chat(model='tiny', url='{server.url}')"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
