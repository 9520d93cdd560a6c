import asyncio
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from engine.domain.trace import Trace
from engine.events import Notice
from engine.service import otlp
from tests.fake_model import PAID_MODEL
from tests.support import take


class Receiver(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.raw += body
        self.server.asked = self.path, self.headers["Authorization"]
        for resource in ExportTraceServiceRequest.FromString(body).resource_spans:
            self.server.spans += [span for scope in resource.scope_spans for span in scope.spans]
        self.server.open.wait()
        self.send_response(self.server.status)
        self.end_headers()


@pytest.fixture
def collector(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.spans, server.raw, server.status, server.open = [], b"", 200, threading.Event()
        server.open.set()
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(otlp, "FLUSH_SECONDS", 60)
        yield server
        server.open.set()
        server.shutdown()


def attributes(span):
    return {a.key: getattr(a.value, a.value.WhichOneof("value")) for a in span.attributes}


def test_a_ticket_arrives_as_one_tree(vocion, collector, fake_model, monkeypatch):
    monkeypatch.setenv("VOCION_MODEL", PAID_MODEL)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic%20abc")
    review = vocion.json("reviews", "show", take(vocion)[0]["id"])
    root, *below = collector.spans
    assert collector.asked == ("/v1/traces", "Basic abc")
    assert [s.name.split(" ", 1)[1] for s in collector.spans] == [
        s["name"] for s in review["trace"]
    ]
    assert (root.name, root.parent_span_id) == ("invoke_agent support", b"")
    for span in below:
        assert (span.trace_id, span.parent_span_id) == (root.trace_id, root.span_id)
        assert root.start_time_unix_nano <= span.start_time_unix_nano < span.end_time_unix_nano
    versions = {attributes(span)["vocion.workspace.version"] for span in collector.spans}
    assert versions == {review["workspaceVersion"]}
    call = attributes(below[-1])
    assert (call["gen_ai.provider.name"], call["gen_ai.request.model"]) == ("openai", "gpt-4o-mini")
    assert call["gen_ai.usage.input_tokens"] == 100 and call["gen_ai.usage.cost"] > 0
    assert b"week late" not in collector.raw


def test_text_is_sent_only_when_asked_for(vocion, collector, monkeypatch):
    monkeypatch.setenv(otlp.CONTENT, "true")
    take(vocion)
    assert "week late" in attributes(collector.spans[2])["gen_ai.input.messages"]


def test_a_collector_that_hangs_stops_no_work(vocion, collector, monkeypatch):
    monkeypatch.setattr(otlp, "FLUSH_SECONDS", 0.1)
    collector.open.clear()
    assert len(take(vocion)) == 1


def test_a_refusing_collector_is_mentioned_once(vocion, collector, capfd):
    collector.status = 401
    said = vocion("chat", "-m", "How long do refunds take?").stderr
    assert said.count("not reaching the collector") == 1
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("content", "said"), [("true", "No."), ("", "")])
async def test_each_outermost_span_is_sent_once_with_its_error(
    collector, engine, monkeypatch, content, said
):
    monkeypatch.setenv(otlp.CONTENT, content)
    trace = Trace("v1", None, engine.events.emit)
    with trace.span("agent", "first"):
        pass
    with pytest.raises(ValueError), trace.span("agent", "second"), trace.span("tool", "a.b"):
        raise ValueError("No.")
    engine.events.emit(trace)
    await engine.exits.aclose()
    assert [(span.name, span.status.message) for span in collector.spans] == [
        ("invoke_agent first", ""),
        ("invoke_agent second", said),
        ("execute_tool a.b", said),
    ]
    assert [span.status.code for span in collector.spans] == [0, 2, 2]


async def test_a_missing_extra_is_named(collector, engine, monkeypatch):
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.trace", None)
    notices = asyncio.Queue()
    with engine.events.listening(lambda e: isinstance(e, Notice) and notices.put_nowait(e)):
        with Trace("v1", None, engine.events.emit).span("agent", "support"):
            pass
        assert "[otlp]" in (await notices.get()).text
