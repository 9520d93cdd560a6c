import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import add_workflow, start

TOKEN = "pat-made-up-token"
UPDATE = {
    "objectType": "company",
    "objectId": "{{input.id}}",
    "properties": {"note": "Credit agreed", "credit": 12.5, "vip": True, "old": ""},
}
STORED = {"note": "Credit agreed", "credit": "12.5", "vip": "true", "old": ""}


class Crm(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_PATCH(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.writes.append((self.path, self.headers["Authorization"]))
        applied, status = self.server.faults.pop(0) if self.server.faults else (True, 200)
        if applied:
            self.server.record = body["properties"]
        if status:
            self.do_GET(status)

    def do_GET(self, status=200):
        self.send_response(status)
        self.end_headers()
        values = {name: value or None for name, value in self.server.record.items()}
        error = {"status": "error", "message": f"Not with {TOKEN}."}
        body = {"id": "77", "properties": values} if status == 200 else error
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def crm(vocion, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Crm) as server:
        server.writes, server.faults, server.record = [], [], {}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("VOCION_HUBSPOT_URL", server.url)
        monkeypatch.setenv("VOCION_HUBSPOT_TOKEN", TOKEN)
        declare(vocion)
        yield server
        server.shutdown()


def declare(vocion, **more):
    step = {"name": "mark", "type": "action", "action": "hubspot.update", "input": UPDATE | more}
    add_workflow(vocion, step)


def outcome(vocion, review):
    return vocion.json("reviews", "show", review)["calls"][0]["outcome"]


def test_an_update_is_held_and_then_made_once(vocion, crm):
    review = start(vocion, "flow", id=77)
    assert crm.writes == []
    vocion("reviews", "approve", review)
    [(path, authorization)] = crm.writes
    assert path.startswith("/crm/") and path.endswith("/companies/77")
    assert (authorization, crm.record) == (f"Bearer {TOKEN}", STORED)


@pytest.mark.parametrize(
    ("applied", "status", "result"),
    [(True, None, "done"), (True, 502, "done"), (False, None, "unknown"), (False, 400, "failed")],
)
def test_a_failed_write_is_never_repeated(vocion, crm, applied, status, result):
    crm.faults.append((applied, status))
    review = start(vocion, "flow", id=77)
    said = vocion("reviews", "approve", review, code=int(result != "done")).output
    vocion("work", "--once")
    assert (outcome(vocion, review), len(crm.writes)) == (result, 1)
    assert TOKEN not in said


@pytest.mark.parametrize("status", [401, 429])
def test_an_update_that_was_turned_away_waits(vocion, crm, status):
    crm.faults.append((False, status))
    review = start(vocion, "flow", id=77)
    vocion("reviews", "approve", review, code=1)
    assert outcome(vocion, review) is None
    vocion("work", "--once")
    assert (outcome(vocion, review), crm.record) == ("done", STORED)


@pytest.mark.parametrize("record", ["../contacts/1", "77?archived=true", "", True])
def test_an_id_cannot_change_the_address(vocion, crm, record):
    result = vocion("run", "flow", "--input", json.dumps({"id": record}), code=1)
    assert "input.objectId" in result.stderr and crm.writes == []


def test_the_token_is_not_sent_to_a_workflows_own_address(vocion, crm):
    declare(vocion, baseUrl=crm.url.replace("127.0.0.1", "localhost"))
    result = vocion("reviews", "approve", start(vocion, "flow", id=77), code=1)
    assert "was not sent to" in result.stderr and crm.writes == []
