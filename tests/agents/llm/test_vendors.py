"""Each vendor's own errors and endings, through litellm, as they show in the ticket list."""

import sys
from pathlib import Path

import pytest
import yaml

from tests.fake_model import DEFAULT, KEY, MODEL, PAID_MODEL, Reply
from tests.support import mail

CLAUDE, GEMINI = "anthropic/claude-sonnet-5-5", "gemini/gemini-3.8-flash"
OLLAMA, ROUTER, GROK = "ollama/llama3.1", "openrouter/openai/gpt-4o", "xai/grok-4"


@pytest.fixture
def use(fake_model, monkeypatch):
    def use(model):
        provider = model.partition("/")[0].upper()
        plain_origin = provider in ("ANTHROPIC", "OLLAMA")
        address = fake_model.origin if plain_origin else fake_model.url
        monkeypatch.setenv(f"{provider}_API_BASE", address)
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
        monkeypatch.setenv("VOCION_MODEL", model)

    return use


def decision(*tools):
    operations = ["summarize_ticket", *tools, "draft_reply"]
    return {"operations": operations, "outcome": "support-reply", "reason": ""}


def take(vocion, code=0, number=1):
    text = mail(f"Where is order {number}?", Message_ID=f"<{number}@example.com>", Subject=number)
    vocion("import", vocion.write(f"../{number}.eml", text), code=code)
    return next(each for each in vocion.json("tickets", "list") if each["subject"] == str(number))


def anthropic(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}}


def error(status, message, **fields):
    return Reply(status=status, body={"error": {"message": message, **fields}})


OVERLOADED = anthropic("overloaded_error", "Overloaded")
CAPPED = anthropic("invalid_request_error", "You have reached your specified API usage limits.")
WAITS = {
    "529": (CLAUDE, Reply(status=529, body=OVERLOADED), "busy"),
    "529 with no words": (CLAUDE, Reply("", 529), "busy"),
    "overload in mid-stream": (CLAUDE, Reply("We will", error=OVERLOADED), "busy"),
    "relayed outage": (ROUTER, Reply("We", error={"error": {"code": 502, "message": "x"}}), "busy"),
    "overload as an ending": (MODEL, Reply("We", finish="insufficient_system_resource"), "busy"),
    "spend limit": (CLAUDE, Reply(status=400, body=CAPPED), "spend limit"),
    "limit on a key": (ROUTER, error(403, "Key limit exceeded", code=403), "spend limit"),
    "expired key": (GEMINI, error(400, "API key expired. Renew it.", code=400), "refused the key"),
    "wrong key": (GROK, Reply(status=400, body={"error": "Incorrect API key"}), "refused the key"),
    "unloaded": (MODEL, error(400, "No models loaded. Please load a model."), "not loaded"),
    "unloaded, with 200": (MODEL, Reply(body={"error": "Model is unloaded."}), "not loaded"),
    "unloaded, as a bare string": (
        MODEL,
        Reply(status=400, body={"error": "Model has not started loading/has been unloaded."}),
        "not loaded",
    ),
    "no billing": (PAID_MODEL, error(400, "Not active.", code="billing_not_active"), "credit"),
    "blocked": (MODEL, error(400, "Organization has been blocked"), "does not serve"),
    "no memory": (OLLAMA, Reply("model requires more system memory (9 GiB)", 500), "not loaded"),
}


@pytest.mark.parametrize("case", WAITS)
def test_a_fault_of_the_account_or_server_makes_work_wait(vocion, fake_model, use, case):
    model, reply, words = WAITS[case]
    use(model)
    fake_model.script = lambda _: reply
    ticket = take(vocion, code=1)
    assert ticket["state"] == "new" and words in ticket["reason"]
    fake_model.say(decision(), "A summary.", "A reply.")
    vocion("work", "--once")
    assert len(vocion.json("reviews", "list")) == 1


FLAGGED = {"reasons": ["harassment"], "flagged_input": "my credit balance is overloaded"}
CALLING = {"message": {"content": "Let me look.", "tool_calls": [{}]}, "finish_reason": "stop"}
FAILS = {
    "moderation": (
        ROUTER,
        error(
            403, "gpt-4o requires moderation. Your input was flagged", code=403, metadata=FLAGGED
        ),
        "refused this text",
    ),
    "guidelines": (MODEL, error(403, "Content violates usage guidelines."), "refused this text"),
    "moderation in no words": (ROUTER, error(403, "No", metadata=FLAGGED), "refused this text"),
    "policy": (MODEL, error(403, "This violates our usage policy."), "refused this text"),
    "flagged": (MODEL, error(403, "Input flagged for: harassment"), "refused this text"),
    "safety": (GROK, error(403, "Failed check: SAFETY_CHECK_TYPE_BIO"), "refused this text"),
    "tool call in one piece": (MODEL, Reply(body={"choices": [CALLING]}), "tool call"),
    "never fits the quota": (PAID_MODEL, error(429, "Request too large for gpt-4o"), "too long"),
    "quoted words": (MODEL, error(400, "Bad", failed_generation="my credit balance"), "Bad"),
    "malformed": (GEMINI, Reply("We will", finish="MALFORMED_RESPONSE"), "MALFORMED_RESPONSE"),
    "unknown ending": (GEMINI, Reply("We will", finish="NEWLY_INVENTED"), "NEWLY_INVENTED"),
    "tool_calls": (MODEL, Reply("Let me look that up.", finish="tool_calls"), "tool call"),
    "tool_use": (CLAUDE, Reply("Let me look that up.", finish="tool_use"), "tool call"),
    "error in mid-stream": (OLLAMA, Reply("We will", error={"error": "EOF"}), "cut off"),
}


@pytest.mark.parametrize("case", FAILS)
def test_a_fault_of_one_prompt_fails_only_its_ticket(vocion, fake_model, use, case):
    model, reply, words = FAILS[case]
    use(model)
    fake_model.say(decision(), "A summary.")
    fake_model.script = lambda _: reply
    ticket = take(vocion, code=1)
    assert ticket["state"] == "failed" and words in ticket["reason"]
    fake_model.say(decision(), "Another summary.", "A reply.")
    assert take(vocion, number=2)["state"] == "in_review"


@pytest.mark.parametrize(
    ("model", "option", "refusal"),
    [
        (MODEL, "temperature", error(400, "Unsupported value", param="temperature")),
        (MODEL, "seed", error(422, "Extra inputs are not permitted: seed")),
        (MODEL, "temperature", error(400, "temperature must be in the range (0.0, 1.0]")),
        (MODEL, "seed", Reply(status=422, body={"detail": [{"loc": ["seed"], "msg": "Extra"}]})),
        (MODEL, "seed", Reply(status=400, body=[{"error": {"message": "Unknown name: seed"}}])),
        ("anthropic/claude-haiku-4-5", "temperature", Reply("`temperature` is deprecated.", 400)),
    ],
)
def test_a_refused_option_is_tried_once(vocion, fake_model, use, model, option, refusal):
    take(vocion)
    use(model)

    def script(asked):
        if option in asked.body:
            return refusal
        return decision() if "Decide how" in str(asked.body) else DEFAULT

    fake_model.script = script
    vocion("replay", "--yes")
    before = len(fake_model.requests)
    assert DEFAULT in vocion("replay", "--yes", "--json").stdout
    vocion.write("agents/ask.yaml", "slug: ask\nname: Ask\nsystemPrompt: Hi.\ntemperature: 0.3\n")
    assert vocion.json("chat", "ask", "-m", "Hello")["answer"] == DEFAULT
    assert len(fake_model.requests) > before
    assert sum(option in asked.body for asked in fake_model.requests) == 1


def test_a_temperature_out_of_range_is_reported(vocion, fake_model, use):
    use(MODEL)
    vocion.write("agents/ask.yaml", "slug: ask\nname: Ask\nsystemPrompt: Hi.\ntemperature: 1.5\n")
    fake_model.say(error(400, "temperature: range: 0..1"))
    assert "range: 0..1" in vocion("chat", "ask", "-m", "Hello", code=1).stderr


def allow(vocion, tool):
    agent = vocion.root / "agents/support/agent.yaml"
    agent.write_text(f"{agent.read_text()}tools: [{tool}]\n")


def held_input(vocion):
    [review] = [each for each in vocion.json("reviews", "list") if each["kind"] == "action"]
    return vocion.json("reviews", "show", review["id"])["calls"][0]["input"]


def as_claude(tool, arguments):
    """Like Claude, it writes no key that an enforced schema forbids."""

    def keep(value, schema):
        if not isinstance(value, dict) or schema.get("additionalProperties") is not False:
            return value
        fields = schema.get("properties", {})
        return {name: keep(each, fields[name]) for name, each in value.items() if name in fields}

    def script(asked):
        if "Give the arguments" in str(asked.body):
            wanted = asked.body.get("output_format") or asked.body.get("output_config", {})
            return keep(arguments, wanted.get("format", wanted).get("schema", {}))
        return decision(tool) if "Decide how" in str(asked.body) else DEFAULT

    return script


def test_claude_can_set_hubspot_properties(vocion, fake_model, use):
    use(CLAUDE)
    allow(vocion, "hubspot.update")
    arguments = {"objectType": "contacts", "objectId": "77", "properties": {"tier": "gold"}}
    fake_model.script = as_claude("hubspot.update", arguments)
    take(vocion)
    assert held_input(vocion) == arguments


@pytest.fixture
def notes(vocion):
    command = [sys.executable, str(Path(__file__).with_name("notes_server.py"))]
    vocion.write("tools/notes.yaml", yaml.dump({"slug": "notes", "name": "N", "command": command}))
    allow(vocion, "notes.*")
    vocion("apply")


def test_claude_can_give_free_form_arguments(vocion, fake_model, use, notes):
    use(CLAUDE)
    fake_model.script = as_claude("notes.annotate", {"fields": {"mood": "calm"}})
    take(vocion)
    assert held_input(vocion) == {"fields": {"mood": "calm"}}


def test_ollama_gets_only_simple_patterns_but_all_are_checked(vocion, fake_model, use, notes):
    use(OLLAMA)
    bad, good = {"order": "4821", "note": "TODO"}, {"order": "4821", "note": "Late"}
    fake_model.say(decision("notes.mark"), "A summary.", bad, good)
    take(vocion)
    assert held_input(vocion) == good
    sent = fake_model.requests[2].schema["properties"]
    assert [field.get("pattern") for field in sent.values()] == ["^[0-9]{4}$", None]


def test_a_schema_that_crashes_the_server_is_sent_once(vocion, fake_model, use):
    use(OLLAMA)

    def script(asked):
        if asked.schema:
            return Reply("model runner has unexpectedly stopped", 500)
        return decision() if "Decide how" in asked.prompt else DEFAULT

    fake_model.script = script
    assert [take(vocion, number=number)["state"] for number in (1, 2)] == ["in_review"] * 2
    assert sum(bool(asked.schema) for asked in fake_model.requests) == 1
    review = vocion.json("reviews", "show", vocion.json("reviews", "list")[0]["id"])
    assert any(span["detail"].get("sentWithout") == "schema" for span in review["trace"])

    fake_model.say({"status": "ready"})
    vocion("connect", "model", OLLAMA)
    take(vocion, number=3)
    assert sum(bool(asked.schema) for asked in fake_model.requests) == 3


@pytest.mark.parametrize("model", [MODEL, OLLAMA, CLAUDE, GEMINI])
def test_no_dialect_lets_reasoning_into_a_draft(vocion, fake_model, use, model):
    use(model)
    tagged = Reply(pieces=["<think>", "Jo is ", "lying.", "</think>", "\n\nA summary."])
    fake_model.say(decision(), tagged, Reply("Hi Jo", thought="Jo is lying."))
    take(vocion)
    review = vocion.json("reviews", "show", vocion.json("reviews", "list")[0]["id"])
    assert (review["summary"], review["body"][:5]) == ("A summary.", "Hi Jo")
