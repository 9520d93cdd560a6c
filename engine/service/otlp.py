"""Sending traces to an OpenTelemetry collector, from a thread that no work ever waits for."""

import asyncio
import logging
import os
import queue
import threading
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary

from engine.context import Context
from engine.domain.trace import Span, Trace
from engine.events import Event, Events, Notice
from engine.text import dumps

Attributes = dict[str, str | float]

ENDPOINTS = ("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")
CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
FLUSH_SECONDS = 2  # How long a working collector gets for the last spans, on the way out.
# A span's kind → its GenAI operation, and the attribute that holds its name.
OPERATIONS = {
    "agent": ("invoke_agent", "gen_ai.agent.name"),
    "model": ("chat", "gen_ai.prompt.name"),
    "search": ("retrieval", "vocion.name"),
    "tool": ("execute_tool", "gen_ai.tool.name"),
}


def attach(context: Context) -> None:
    if any(map(os.getenv, ENDPOINTS)) and not context.demo:
        exporter = _Exporter(context.events)
        context.exits.push_async_callback(exporter.finish)
        context.exits.enter_context(context.events.listening(exporter.hear))


class _Exporter(logging.Handler):
    """As the SDK's log handler too, it keeps the SDK off the terminal and hears of failures."""

    def __init__(self, events: Events) -> None:
        super().__init__(logging.WARNING)
        self._events, self._loop = events, asyncio.get_running_loop()
        self._taken: WeakKeyDictionary[Trace, int] = WeakKeyDictionary()
        self._queue: queue.SimpleQueue[Trace | None] = queue.SimpleQueue()
        self._settled = threading.Event()  # All is sent, or there is no use in waiting.
        self._thread: threading.Thread | None = None

    def emit(self, record: logging.LogRecord) -> None:
        # The SDK's own words may quote the headers, which hold a key.
        self._fail("Traces are not reaching the collector. Check OTEL_EXPORTER_OTLP_*.")

    def _fail(self, message: str) -> None:
        if not self._settled.is_set():
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._events.emit, Notice(message, error=True))
            self._settled.set()

    def hear(self, event: Event) -> None:
        if not isinstance(event, Trace):
            return
        spans = event.spans[self._taken.get(event, 0) :]
        if spans and spans[0].seconds is not None:
            self._taken[event] = len(event.spans)
            if not self._thread:
                logging.getLogger("opentelemetry").addHandler(self)
                self._thread = threading.Thread(target=self._run, name="otlp", daemon=True)
                self._thread.start()
            if self._thread.is_alive():
                self._queue.put(replace(event, spans=spans))

    async def finish(self) -> None:
        if self._thread:
            self._queue.put(None)
            await asyncio.to_thread(self._settled.wait, FLUSH_SECONDS)
            self._settled.set()

    def _run(self) -> None:
        try:
            self._export()
        except ImportError:
            self._fail('Tracing needs an extra. In the project\'s folder: `pip install ".[otlp]"`.')
        except ValueError:
            self._fail("Tracing is off, because an OTEL_* variable has a value that is not valid.")
        self._settled.set()

    def _export(self) -> None:
        from opentelemetry import context
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
        from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

        resource = Resource.create({"service.name": os.getenv("OTEL_SERVICE_NAME", "vocion")})
        provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_queue_size=20_000))
        tracer = provider.get_tracer("vocion")
        while trace := self._queue.get():
            parents = [context.Context()]
            for span in trace.spans:
                del parents[span.depth + 1 :]
                sent = tracer.start_span(
                    f"{_operation(span)[0]} {span.name}",
                    parents[-1],
                    SpanKind.CLIENT if span.kind == "model" else SpanKind.INTERNAL,
                    _attributes(trace, span),
                    start_time=int(span.started_at * 1e9),
                )
                if span.error:  # The message may quote a customer or a model.
                    sent.set_status(StatusCode.ERROR, span.error if _with_content() else None)
                sent.end(int((span.started_at + (span.seconds or 0)) * 1e9))
                parents.append(set_span_in_context(sent))
        provider.shutdown()


def _with_content() -> bool:
    return os.getenv(CONTENT, "").lower() == "true"


def _operation(span: Span) -> tuple[str, str]:
    return OPERATIONS.get(span.kind, (span.kind, "vocion.name"))


def _attributes(trace: Trace, span: Span) -> Attributes:
    operation, name = _operation(span)
    found: dict[str, str | float | None] = {
        "gen_ai.operation.name": operation,
        name: span.name,
        "vocion.workspace.version": trace.version,
        "vocion.ticket.id": trace.ticket_id,
        "error.type": "_OTHER" if span.error else None,
    }
    if span.kind == "model":
        found |= {
            "gen_ai.provider.name": span.model.partition("/")[0],
            "gen_ai.request.model": span.model.split("/", 1)[-1],
            "gen_ai.usage.input_tokens": span.tokens_in,
            "gen_ai.usage.output_tokens": span.tokens_out,
            "gen_ai.usage.cost": None if span.cost is None else float(span.cost),
            "vocion.cached": span.cached,
        }
    if _with_content():
        found |= _content(span)
    return {key: value for key, value in found.items() if value is not None}


def _content(span: Span) -> Attributes:
    if span.kind == "tool":
        return {"gen_ai.tool.call.arguments": span.prompt, "gen_ai.tool.call.result": span.answer}
    if span.kind == "search":
        return {"gen_ai.retrieval.query.text": span.prompt}
    sides = (("input", "user", span.prompt), ("output", "assistant", span.answer))
    return {
        f"gen_ai.{side}.messages": dumps(
            [{"role": role, "parts": [{"type": "text", "content": text}]}]
        )
        for side, role, text in sides
        if text
    }
