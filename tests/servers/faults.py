"""Proxies that do to a write what the real servers never do: lose it, or lose its answer."""

import json
import select
import socket
import socketserver
import threading
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

# The script of an IMAP server whose folders are empty.
IMAP = {
    "greeting": "* OK Ready",
    "CAPABILITY": "* CAPABILITY IMAP4rev1\r\nTAG OK Done",
    "LOGIN": "TAG OK Welcome",
    "LIST": '* LIST (\\Drafts) "/" Drafts\r\n* LIST (\\Sent) "/" Sent\r\nTAG OK Done',
    "EXAMINE": "* 0 EXISTS\r\n* OK [UIDVALIDITY 1] Valid\r\nTAG OK Done",
    "UID": "* SEARCH\r\nTAG OK Done",
    "CLOSE": "TAG OK Done",
    "NOOP": "TAG OK Done",
    "APPEND": "+ Go on",
}


@dataclass
class Fault:
    """What happens to the next write or, with `path`, to the next request that holds it."""

    stored: bool = False  # Whether the server gets the request.
    status: int | None = None  # The answer in its place. None drops the connection.
    headers: dict = field(default_factory=dict)
    reason: str = "backendError"
    before: Callable = lambda: None  # Called before the server gets it.
    after: Callable = lambda: None  # Called before the client hears anything.
    path: str = ""


@contextmanager
def running(server):
    server.daemon_threads = True
    server.handle_error = lambda *_: None  # Clients are killed on purpose.
    threading.Thread(target=server.serve_forever, args=(0.002,), daemon=True).start()
    try:
        yield server.server_address[1]
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def http_server(answer, keep_alive=False):
    """Serve `answer(method, target, headers, body) -> (status, headers, bytes) | None`."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1" if keep_alive else "HTTP/1.0"
        disable_nagle_algorithm = True

        def handle_one(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if reply := answer(self.command, self.path, self.headers, body):
                status, headers, data = reply
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(data)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)
            else:
                self.close_connection = True

        do_GET = do_POST = do_DELETE = handle_one

        def log_message(self, *_):
            pass

    with running(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as port:
        yield f"http://127.0.0.1:{port}"


class ScriptedServer(socketserver.ThreadingTCPServer):
    """An IMAP or SMTP server that knows only its script: a greeting, and an answer for each verb.

    `TAG` in an answer stands for the IMAP command's tag. With no greeting, or at a verb that the
    script lacks, it sets `silent` and says nothing more. After a BYE or a 421 it hangs up.
    """

    def __init__(self, greeting, **answers):
        super().__init__(("127.0.0.1", 0), None)
        self.greeting, self.answers, self.silent = greeting, answers, threading.Event()

    def finish_request(self, client, _):
        answer, tag = self.greeting, ""
        with client.makefile("rb") as lines:
            while answer:
                client.sendall(f"{answer.replace('TAG', tag)}\r\n".encode())
                if answer.startswith(("* BYE", "421")) or not (line := lines.readline()):
                    return
                tag, *words = line.decode().split() or [""]
                verb = words[0] if self.greeting.startswith("*") and words else tag
                answer = self.answers.get(verb.upper())
            self.silent.set()
            lines.read()


class HttpProxy:
    """`upstream` is an address, or a function such as `http_server` takes."""

    def __init__(self, upstream):
        self.upstream = upstream if callable(upstream) else urlsplit(upstream).netloc
        self.faults, self.requests = [], []

    def __call__(self, method, target, headers, body):
        self.requests.append(f"{method} {target}")
        is_write = method == "POST" and "/gmail/" in target
        fault = next((f for f in self.faults if (f.path in target if f.path else is_write)), None)
        if fault is None:
            return self._forward(method, target, headers, body)
        self.faults.remove(fault)
        fault.before()
        if fault.stored:
            self._forward(method, target, headers, body)
        fault.after()
        error = {"error": {"message": fault.reason, "errors": [{"reason": fault.reason}]}}
        return fault.status and (fault.status, fault.headers, json.dumps(error).encode())

    def _forward(self, method, target, headers, body):
        headers = dict(headers) | {"Accept-Encoding": "identity", "Via": "1.1 faults"}
        if callable(self.upstream):
            return self.upstream(method, target, headers, body)
        connection = HTTPConnection(self.upstream)
        connection.request(method, target, body, headers)
        with connection.getresponse() as response:
            reply = response.status, {"Content-Type": "application/json"}, response.read()
        connection.close()
        return reply


class ImapProxy(socketserver.ThreadingTCPServer):
    """For plain connections. A write is an APPEND, and `path` any other text in a command."""

    def __init__(self, upstream_port):
        super().__init__(("127.0.0.1", 0), None)
        self.upstream, self.faults, self.requests = ("127.0.0.1", upstream_port), [], []
        self.hidden = b""  # A capability that the client is not told of.
        self.shown = b""  # What it is told in that place.
        self.era = 0  # When this rises, the open connections go silent, and are never closed.

    def finish_request(self, client, _):
        era = self.era
        with suppress(OSError), socket.create_connection(self.upstream) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(1 << 16)):
                    return None
                if era != self.era:
                    continue
                if source is server:
                    client.sendall(data.replace(self.hidden, self.shown) if self.hidden else data)
                    continue
                self.requests.append(command := data.decode("latin-1"))
                if fault := next(
                    (f for f in self.faults if (f.path or " APPEND ") in command), None
                ):
                    self.faults.remove(fault)
                    return self._break(fault, data, client, server)
                server.sendall(data)

    def _break(self, fault, command, client, server):
        message = b""
        if fault.stored and not command.endswith(b"}\r\n"):  # It is whole, with no literal.
            message = command
        elif fault.stored:
            server.sendall(command)
            client.sendall(server.recv(1 << 16))
            while len(message) < int(command.rpartition(b"{")[2].rstrip(b"}\r\n")) + 2:
                if not (more := client.recv(1 << 16)):
                    break
                message += more
        fault.before()
        if message:
            server.sendall(message)
            server.recv(1 << 16)
        fault.after()
