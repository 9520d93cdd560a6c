"""A scripted OpenAI-compatible model server on loopback.

    from tests.fake_model import MODEL, Reply

    def test_it(vocion, fake_model):  # The fixture sets OPENAI_API_*.
        fake_model.say({"operations": []}, "A summary.", Reply(status=429))  # In order, then
        fake_model.script = lambda asked: "Hello" if asked.schema is None else None  # this.
        vocion("--model", MODEL, "import", ...)
        assert "Charged twice" in fake_model.requests[0].prompt

An answer is text, a dict (sent as JSON) or a `Reply`. With None, or no script, the server makes up
a value that fits the request's schema, or says `DEFAULT`. At `origin` it also streams as
Ollama, Anthropic and Gemini do.
"""

import json
import re
import select
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engine.models.llm import routes

MODEL = "openai/fake"  # Local and free: one call at a time.
PAID_MODEL = "openai/gpt-4o-mini"  # Priced, as a hosted model behind a proxy is.
KEY = "sk-made-up-0123456789"
DEFAULT = "Thank you for writing. We are looking into it."


@dataclass
class Reply:
    text: str = ""  # With an error status, the error's message.
    status: int = 200
    headers: dict = field(default_factory=dict)
    finish: str | None = "stop"  # None drops the connection after the text.
    hold: threading.Event | None = None  # After the first word, wait for this or for a hang-up.
    tokens: tuple[int, int] = (100, 20)
    body: dict | None = None  # Sent as it is, in one piece, whatever was asked for.
    error: dict | None = None  # An error event that ends the stream, after the text.
    thought: str = ""  # Reasoning, in the field that the vendor keeps for it.
    pieces: list[str] | None = None  # The chunks to stream, in place of the text's words.


@dataclass
class Asked:
    path: str
    headers: dict
    body: dict
    hung_up: threading.Event = field(default_factory=threading.Event)

    @property
    def prompt(self):
        """In OpenAI's and Ollama's dialects, as is `schema`."""
        return "\n\n".join(message["content"] for message in self.body["messages"])

    @property
    def schema(self):
        wanted = self.body.get("response_format", {}).get("json_schema", {})
        return wanted.get("schema") or self.body.get("format")


def example(schema):
    """A value that fits a plain schema. An array of names holds each of them, in order."""
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return example(choices[0])
    kind = schema.get("type", "string")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            return {name: example(each) for name, each in schema.get("properties", {}).items()}
        case "array":
            items = schema.get("items", {})
            return items.get("enum", [example(items)])[: schema.get("maxItems")]
        case "number" | "integer":
            return schema.get("maximum", 1)
        case "boolean":
            return False
    return "text"


class FakeModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.origin}/v1"
        self.env = {"OPENAI_API_BASE": self.url, "OPENAI_API_KEY": KEY}
        self.requests, self.answers = [], deque()
        self.script = lambda asked: None
        self.closing = False

    def say(self, *answers):
        self.answers.extend(answers)

    def reply_to(self, asked):
        self.requests.append(asked)
        answer = self.answers.popleft() if self.answers else self.script(asked)
        if answer is None:
            answer = example(asked.schema) if asked.schema else DEFAULT
        if isinstance(answer, Reply):
            return answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        # Each chunk takes litellm a millisecond, so only a test's own prose comes word by word.
        return Reply(text, pieces=None if text is answer and text != DEFAULT else [text])

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing = True
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        speak = next((DIALECTS[end] for end in DIALECTS if self.path.endswith(end)), None)
        if not speak:
            return self.send_error(404)
        asked = Asked(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        reply = self.server.reply_to(asked)
        self.send_response(reply.status)
        kind = "application/json" if reply.status != 200 or reply.body else "text/event-stream"
        for name, value in {"Content-Type": kind, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if reply.status != 200:
            error = reply.text if speak is ollama else {"message": reply.text}
            return self.wfile.write(json.dumps(reply.body or {"error": error}).encode())
        with suppress(ConnectionError):
            if reply.body:
                return self.wfile.write(json.dumps(reply.body).encode())
            if speak is openai and not body.get("stream"):
                return self.wfile.write(whole(reply).encode())
            return self.stream(asked, reply, speak)

    def stream(self, asked, reply, speak):
        for at, word in enumerate(reply.pieces or re.findall(r"\s*\S+\s*", reply.text) or [""]):
            self.wfile.write(speak(reply, word, at).encode())
            while reply.hold and not reply.hold.is_set():
                if self.server.closing or select.select([self.connection], [], [], 0.01)[0]:
                    return asked.hung_up.set()
        if reply.error:
            line = json.dumps(reply.error) + "\n" if speak is ollama else events(reply.error)
            return self.wfile.write(line.encode())
        return reply.finish and self.wfile.write(speak(reply, "", END).encode())


END = -1


def events(*values):
    named = (f"event: {value['type']}\n" if "type" in value else "" for value in values)
    return "".join(f"{n}data: {json.dumps(v)}\n\n" for n, v in zip(named, values, strict=True))


def counts(reply, *names):
    return dict(zip(names, (*reply.tokens, sum(reply.tokens)), strict=False))


def whole(reply):
    message = {"role": "assistant", "content": reply.text}
    choice = {"index": 0, "message": message, "finish_reason": reply.finish}
    usage = counts(reply, "prompt_tokens", "completion_tokens", "total_tokens")
    return json.dumps({"id": "c1", "model": "fake", "choices": [choice], "usage": usage})


def openai(reply, text, at):
    chunk = {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "fake"}
    if at != END:
        delta = {"role": "assistant", "content": text}
        if reply.thought and not at:
            delta["reasoning_content"] = reply.thought
        return events(chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]})
    last = {"choices": [{"index": 0, "delta": {}, "finish_reason": reply.finish}]}
    usage = counts(reply, "prompt_tokens", "completion_tokens", "total_tokens")
    return events(chunk | last, chunk | {"choices": [], "usage": usage}) + "data: [DONE]\n\n"


def ollama(reply, text, at):
    line = {"model": "fake", "message": {"role": "assistant", "content": text}, "done": at == END}
    if reply.thought and not at:
        line["message"]["thinking"] = reply.thought
    if at == END:
        line |= counts(reply, "prompt_eval_count", "eval_count") | {"done_reason": reply.finish}
    return json.dumps(line) + "\n"


def anthropic(reply, text, at):
    if at == END:
        reasons = {"stop": "end_turn", "length": "max_tokens"}
        delta = {"stop_reason": reasons.get(reply.finish, reply.finish)}
        return events(
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": delta, "usage": {"output_tokens": reply.tokens[1]}},
            {"type": "message_stop"},
        )
    usage = {"input_tokens": reply.tokens[0], "output_tokens": 1}
    message = {"id": "m1", "type": "message", "role": "assistant", "content": [], "usage": usage}
    opening = (
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
    )
    if reply.thought:
        thinking = {"type": "thinking_delta", "thinking": reply.thought}
        opening += ({"type": "content_block_delta", "index": 0, "delta": thinking},)
    delta = {"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}}
    return events(*(() if at else opening), delta | {"index": 0})


def gemini(reply, text, at):
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "index": 0}
    if reply.thought and not at:
        candidate["content"]["parts"].insert(0, {"text": reply.thought, "thought": True})
    if at != END:
        return events({"candidates": [candidate]})
    reasons = {"stop": "STOP", "length": "MAX_TOKENS"}
    candidate["finishReason"] = reasons.get(reply.finish, reply.finish)
    usage = counts(reply, "promptTokenCount", "candidatesTokenCount", "totalTokenCount")
    return events({"candidates": [candidate], "usageMetadata": usage})


DIALECTS = {"/completions": openai, "/api/chat": ollama, "/messages": anthropic, "=sse": gemini}


@pytest.fixture
def fake_model(own_settings, monkeypatch):
    with FakeModel() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        for provider in routes.ADDRESSES:  # Whatever goes wrong, no call can leave this server.
            monkeypatch.setitem(routes.ADDRESSES, provider, f"{server.origin}/{provider}")
        yield server
