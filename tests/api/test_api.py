import os
import re
import subprocess
import time
from contextlib import contextmanager

import httpx
import pytest
from anyio.from_thread import start_blocking_portal
from starlette.testclient import TestClient

from engine import log
from engine.service.lifecycle import open_engine
from engine.text import iso
from tests.support import APPROVE, COMMAND, REPLY, add_workflow, audit, bodies, send, start
from vocion_tui.api.app import make_app

MAIL = {"to": "jo@example.com", "subject": "Hello", "body": "Thanks for writing."}
HEADERS = {"Authorization": "Bearer secret"}


@contextmanager
def serving(root):
    """A real `vocion serve`."""
    command = [*COMMAND, "-w", root, "serve", "--port", "0"]
    environment = os.environ | {"VOCION_API_TOKEN": "secret"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+/v1", server.stderr.readline())[0]
            with httpx.Client(base_url=url, headers=HEADERS, timeout=30) as client:
                yield client
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


@contextmanager
def in_process(root):
    """The same application in this process, which is quicker."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(open_engine(root, via="api")) as engine,
    ):
        client = TestClient(make_app(engine, "secret"), "http://127.0.0.1/api/v1", headers=HEADERS)
        client.portal = portal  # Requests then run on the engine's event loop.
        yield client


@pytest.fixture
def served(root):
    with serving(root) as client:
        yield client


@pytest.fixture
def api(root):
    with in_process(root) as client:
        yield client


def decide(api, review, action="approve", kind="workflow", **more):
    return api.post("/reviews/decide", json={"kind": kind, "id": review, "action": action} | more)


def propose(api, **more):
    return api.post("/reviews/propose", json={"actionId": "gmail.send", "input": MAIL} | more)


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def test_start_read_edit_and_decide(served, vocion, root):
    api = served
    started = api.post("/workflows/support-reply", json={"input": REPLY})
    assert (started.status_code, started.json()["pauseReason"]) == (201, "awaiting_approval:review")
    page = api.get("/reviews", params={"limit": "x", "offset": "-1"}).json()
    assert (page["total"], page["limit"], page["offset"]) == (1, 50, 0)
    [item] = page["items"]
    assert (item["kind"], item["status"]) == ("workflow", "paused")
    assert api.get("/reviews/workflow/1").json()["calls"][0]["input"]["body"] == REPLY["body"]
    assert refusal(decide(api, 1, hash="old")) == (409, "STALE")
    done = decide(api, 1, hash=item["hash"], editedInput={"body": "Edited"}).json()
    assert (done["ok"], done["reviews"], done["run"]["status"]) == (True, [], "completed")
    assert refusal(decide(api, 1)) == (409, "INVALID_STATE")
    assert decide(api, start(vocion), "reject", editedInput={"draft": False}).status_code == 200
    assert bodies(root) == ["Edited"]
    assert {row["via"] for row in audit(vocion) if row["event"] == "review.approved"} == {"api"}


def test_bad_requests_name_the_field_and_change_nothing(api, vocion, root):
    start(vocion)
    assert api.get("/events").headers["Allow"] == "POST"
    ancient = {"kind": "workflow", "id": 1, "until": "0001-01-01T00:00:00+14:00"}
    assert refusal(api.post("/reviews/snooze", json=ancient)) == (400, "VALIDATION_FAILED")
    for header in ("", "Bearer wrong"):
        assert refusal(api.get("/reviews", headers={"Authorization": header})) == (
            401,
            "UNAUTHORIZED",
        )
    for field, response in {
        "action": decide(api, 1, "maybe"),
        "id": decide(api, "1; DROP"),
        "edited_input": decide(api, 1, edited_input={"body": "Misspelt key"}),
        "editedInput": decide(api, 1, editedInput="text"),
        "draft": decide(api, 1, editedInput={"draft": False}),
        "body": api.post("/reviews/decide", content=b"{"),
        "until": api.post("/reviews/snooze", json={"kind": "workflow", "id": 1, "until": "soon"}),
        "actionId": propose(api, actionId="nothing.here"),
        "input.draft": propose(api, input=MAIL | {"draft": False}),
    }.items():
        assert refusal(response) == (400, "VALIDATION_FAILED")
        assert field in response.json()["error"]["message"]
    assert refusal(decide(api, 1, kind="action")) == (404, "NOT_FOUND")
    assert refusal(decide(api, 10**30)) == (404, "NOT_FOUND")
    assert refusal(api.post("/workflows/nothing")) == (404, "NOT_FOUND")
    assert refusal(api.post("/workflows/support-reply", json={"input": {}})) == (
        400,
        "INVALID_BODY",
    )
    assert api.post("/events", content=b"[" * 100_000).status_code == 400
    assert api.post("/events", content=b" " * 5_000_000).status_code == 413
    assert (api.get("/reviews").json()["total"], bodies(root)) == (1, [])
    assert "/api/v1/reviews/decide" in api.get(api.base_url.join("/openapi.json")).json()["paths"]


def test_a_review_shows_typing_that_is_going_on_and_then_what_a_crash_left(api, vocion):
    review = start(vocion)
    editor = api.portal.call(api.app.state.engine.editors.open, review)
    editor.type({"body": "Half a sent"})
    api.portal.call(editor.save)
    shown = api.get(f"/reviews/workflow/{review}").json()
    assert (shown["typing"], shown["body"]) == ({"body": "Half a sent"}, REPLY["body"])
    assert refusal(decide(api, review)) == (409, "INVALID_STATE")
    editor.abandon()
    shown = api.get(f"/reviews/workflow/{review}").json()
    assert (shown["typing"], shown["edit"]) == (None, {"body": "Half a sent"})


def test_an_unexpected_error_points_to_the_log(api, root, monkeypatch):
    monkeypatch.setattr("engine.views.reviews.run", lambda *_: 1 / 0)
    response = api.get("/runs/1")
    assert refusal(response) == (500, "INTERNAL")
    assert str(log.path(root)) in response.json()["error"]["message"]
    assert "ZeroDivisionError" in log.path(root).read_text()


def test_snooze_and_assign(api, vocion):
    target = {"kind": "workflow", "id": start(vocion)}

    def total(**params):
        return api.get("/reviews", params=params).json()["total"]

    assert api.post("/reviews/snooze", json=target | {"until": "2999-01-01T00:00:00Z"}).is_error
    api.post("/reviews/snooze", json=target | {"until": iso(time.time() + 600)}).raise_for_status()
    assert (total(), total(includeSnoozed="false")) == (1, 0)
    [item] = api.post("/reviews/assign", json=target | {"assignedTo": "sam"}).json()["reviews"]
    assert (item["assignedTo"], item["snoozedUntil"]) == ("sam", None)
    assert (total(assignedTo="sam"), total(assignedTo="unassigned"), total(kind="action")) == (
        1,
        0,
        0,
    )


def test_a_proposal_waits_unless_an_accepted_trust_rule_releases_it(api, vocion, root):
    first = propose(api, dedupKey="k", confidence=0.99).json()
    assert (first["status"], propose(api, dedupKey="k").json()) == ("pending", first)
    decide(api, first["reviewId"], kind="action").raise_for_status()
    vocion.write(
        "trust.yaml", "rules: [{action: gmail.send, autoApproveAbove: 0.9, enabled: true}]"
    )
    assert propose(api, confidence=0.95).json()["status"] == "pending"
    vocion("apply")
    assert propose(api, confidence=0.8).json()["status"] == "pending"
    risky = MAIL | {"body": "We will refund $500 today."}
    assert propose(api, confidence=1, input=risky).json()["status"] == "pending"
    assert propose(api, confidence=0.95).json()["status"] == "done"
    [auto] = api.get("/reviews/auto-executed").json()["items"]
    assert (auto["actionId"], auto["proposal"]["confidence"]) == ("gmail.send", 0.95)
    assert bodies(root) == [MAIL["body"]] * 2
    shadow = {row["threshold"]: row["unedited"] for row in vocion.json("stats")["trust"]}
    assert shadow[0.9] == 1


def test_an_event_starts_its_listeners_once(vocion, root):
    trigger = {"type": "event", "event": "order.late", "filter": {"tier": "gold"}}
    add_workflow(vocion, APPROVE, send(body="Order {{trigger.order}}"), trigger=trigger)
    add_workflow(vocion, APPROVE, slug="off", status="disabled")
    event = {"type": "order.late", "payload": {"tier": "gold", "order": 7}, "dedupeKey": "e1"}
    with in_process(root) as api:
        assert api.post("/events", json={"type": "order.late"}).json()["triggered"] == []
        assert api.post("/events", json=event).json()["triggered"] == [{"slug": "flow", "runId": 1}]
        assert api.post("/events", json=event).json()["deduped"] is True
        assert refusal(api.post("/workflows/off")) == (409, "WORKFLOW_NOT_ACTIVE")
    [review] = vocion.json("reviews", "list")
    assert vocion.json("reviews", "show", review["id"])["body"] == "Order 7"
