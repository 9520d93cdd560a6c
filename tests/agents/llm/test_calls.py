import asyncio
import socket
import threading

import pytest

from engine.errors import Unavailable
from engine.models.llm.backend import Llm
from engine.models.request import ModelError, Request
from tests.fake_model import DEFAULT, KEY, MODEL, PAID_MODEL, Reply

SCHEMA = {"type": "object", "properties": {"skill": {"enum": ["a", "b"]}}, "required": ["skill"]}
DIALECTS = [PAID_MODEL, "ollama/llama3.1", "anthropic/claude-sonnet-5-5", "gemini/gemini-3.8-flash"]


@pytest.fixture
def ask(engine, fake_model, monkeypatch):
    for provider in ("OLLAMA", "ANTHROPIC", "GEMINI", "GROQ"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)

    llm = Llm(engine)

    def ask(model=MODEL, on_text=lambda _: None, **fields):
        request = Request("skill", model, "Be brief.", inputs={"ticket": "Hello"}, **fields)
        return llm.answer(request, on_text)

    return ask


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


@pytest.mark.parametrize("model", DIALECTS)
async def test_each_provider_streams_and_counts(ask, fake_model, model):
    await ask(model)  # An unknown model's first answer is not streamed.
    fake_model.say("One two three")
    seen = []
    answer = await ask(model, seen.append, temperature=0.2, seed=7)
    assert seen == ["One ", "One two ", "One two three"]
    assert (answer.text, answer.tokens_in, answer.tokens_out) == ("One two three", 100, 20)
    assert (answer.cost == 0) if model.startswith("ollama") else (answer.cost > 0)


@pytest.mark.parametrize("model", [*DIALECTS, "groq/openai/gpt-oss-120b"])
async def test_each_provider_is_bound_to_the_schema(ask, fake_model, model):
    fake_model.say({"skill": "b"})
    assert (await ask(model, schema=SCHEMA)).text == '{"skill": "b"}'
    outside_the_prompt = str(fake_model.requests[0].body)
    assert "'enum': ['a', 'b']" in outside_the_prompt


@pytest.mark.parametrize("model", DIALECTS)
@pytest.mark.parametrize(("finish", "attempts"), [("length", 1), (None, 3)])
async def test_a_cut_off_answer_is_an_error(ask, fake_model, model, finish, attempts):
    fake_model.script = lambda _: Reply("We will refund", finish=finish)
    with pytest.raises(ModelError, match="cut off") as caught:
        await ask(model)
    assert caught.value.spent.text == "We will refund"
    assert len(fake_model.requests) == attempts


async def test_cost_is_zero_if_local_and_unknown_if_unpriced(ask):
    assert (await ask(MODEL)).cost == 0
    assert (await ask("openai/gpt-99-unheard-of")).cost is None
    assert (await ask("gpt-4o-mini")).cost == pytest.approx(100 * 0.15e-6 + 20 * 0.6e-6)


@pytest.mark.parametrize(
    "nonsense",
    [
        "",
        "<think>Hm.</think>",
        '{"summary":"x"}',
        "{'summary': 'x'}",
        '{"reply": "Dear Jo, we',
        '```json\n{"reply": "x"}\n```',
        'Here is the reply:\n```json\n{"reply": "x"}\n```',
        '["a", "b"]',
        '<tool_call>\n{"name": "gmail.send"}\n</tool_call>',
        'I will send it now.\n{"name": "gmail.send", "arguments": {"to": "jo@example.com"}}',
        '[TOOL_CALLS]draft_reply[ARGS]{"x": 1}',
        'gmail.send(to="jo@example.com")',
    ],
)
async def test_json_and_tool_calls_are_never_prose(ask, fake_model, nonsense):
    fake_model.script = lambda _: nonsense
    with pytest.raises(ModelError, match="no usable answer") as caught:
        await ask(PAID_MODEL)
    assert (caught.value.spent.text, len(fake_model.requests)) == (nonsense, 3)
    assert caught.value.spent.tokens_in == 300 and caught.value.spent.cost > 0


@pytest.mark.parametrize(
    "prose",
    [
        "[1] says that refunds take five days.",
        "{{input.requester_email}} is only text.",
        'Hi Jo,\n\nPut this in the file:\n{"debug": true}\n\nThen restart.',
        "Thanks(!) for writing.",
        "42",
    ],
)
async def test_prose_that_looks_a_little_like_code_passes(ask, fake_model, prose):
    fake_model.say(prose)
    assert (await ask()).text == prose


async def test_an_answer_that_misses_the_schema_is_corrected(ask, fake_model):
    fake_model.say({"skill": "c"}, '{"skill": NaN}', '```json\n{"skill": "a"}\n```')
    answer = await ask(schema=SCHEMA)
    assert (answer.text, answer.tokens_in) == ('{"skill": "a"}', 300)
    assert "'c' is not one of" in fake_model.requests[1].prompt


@pytest.mark.parametrize(
    "said",
    [
        '```json {"skill": "a"}```',
        '```{"skill": "a"}```',
        '```JSON\r\n{"skill": "a"}\r\n```',
        'Here it is:\n```json\n{"skill": "a"}\n```\nAnything else?',
    ],
)
async def test_json_in_a_code_fence_needs_no_second_attempt(ask, fake_model, said):
    fake_model.say(said)
    assert (await ask(schema=SCHEMA)).text == '{"skill": "a"}'
    assert len(fake_model.requests) == 1


async def test_a_server_may_ignore_stream_and_give_no_usage(ask, fake_model):
    choice = {"message": {"content": "Hello, dear Jo."}}
    usage = {"prompt_tokens": 7, "completion_tokens": 2}
    fake_model.say(
        Reply(body={"choices": [choice], "usage": usage}),
        Reply(body={"choices": [choice]}),
        Reply("Hello, dear Jo.", headers={"Content-Type": "application/json"}),
    )
    answers = [await ask() for _ in range(3)]
    assert {answer.text for answer in answers} == {"Hello, dear Jo."}
    assert [answer.tokens_out for answer in answers] == [2, 3, 20]
    assert len(fake_model.requests) == 3


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"choices": [{"message": {"content": "We"}, "finish_reason": "length"}]}, "cut off"),
        ({"choices": [{"message": {"content": None}}]}, "it is empty"),
        ({"error": {"message": "Bad template"}}, "Bad template"),
        ({"text": "Hello"}, "no `choices`"),
    ],
)
async def test_a_bad_answer_in_one_piece_gives_its_reason(ask, fake_model, body, words):
    fake_model.script = lambda _: Reply(body=body)
    with pytest.raises(ModelError, match=words):
        await ask()


async def test_a_server_without_schema_support_is_asked_in_words(ask, fake_model):
    fake_model.say(Reply("This response_format type is unavailable", 400), "Fine", {"skill": "a"})
    assert (await ask(schema=SCHEMA)).text == '{"skill": "a"}'
    assert [asked.schema for asked in fake_model.requests] == [SCHEMA, None, None]


@pytest.mark.parametrize("model", DIALECTS)
@pytest.mark.parametrize(
    ("status", "kind", "attempts", "words"),
    [
        (400, ModelError, 1, "failed"),
        (401, Unavailable, 1, "refused the key.*vocion connect model"),
        (404, Unavailable, 1, "has no model"),
        (429, Unavailable, 3, "busy"),
        (500, ModelError, 3, "failed"),
        (503, Unavailable, 3, "busy"),
    ],
)
async def test_refusals(ask, fake_model, capfd, model, status, kind, attempts, words):
    fake_model.script = lambda _: Reply(f"No, {KEY}.", status)
    with pytest.raises(kind, match=words) as caught:
        await ask(model)
    assert len(fake_model.requests) == attempts
    assert KEY[-6:] not in str(caught.value)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("model", DIALECTS)
async def test_retry_after_holds_for_every_call_to_that_server(ask, fake_model, model):
    fake_model.say(Reply("Slow down", 429, {"Retry-After": "0"}))
    assert (await ask(model)).text == DEFAULT
    fake_model.say(Reply("Slow down", 429, {"Retry-After": "600"}))
    for _ in range(2):
        with pytest.raises(Unavailable, match="busy") as caught:
            await ask(model)
        assert 500 < caught.value.retry_after <= 600
    assert len(fake_model.requests) == 3


async def test_a_dead_server_names_the_cure(ask, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_API_BASE", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(Unavailable, match="ollama serve"):
            await ask("ollama/llama3.1")


async def test_silence_ends_the_call(ask, fake_model, monkeypatch):
    await ask()
    monkeypatch.setenv("VOCION_MODEL_TIMEOUT", "0.15")
    fake_model.say(Reply("One two", hold=threading.Event()))
    with pytest.raises((ModelError, Unavailable), match="silent for"):
        await ask()
    await until(fake_model.requests[-1].hung_up.is_set)


@pytest.mark.parametrize("model", DIALECTS)
async def test_cancelling_closes_the_request(ask, fake_model, model):
    await ask(model)
    fake_model.say(Reply("One two", hold=threading.Event()))
    seen = []
    call = asyncio.ensure_future(ask(model, seen.append))
    await until(lambda: seen)
    call.cancel()
    await until(fake_model.requests[1].hung_up.is_set)
    assert (await ask(model)).text == DEFAULT


@pytest.mark.parametrize(("model", "at_once"), [(MODEL, 1), (PAID_MODEL, 4)])
async def test_calls_at_once(ask, fake_model, model, at_once):
    go = threading.Event()
    fake_model.script = lambda _: Reply("One two", hold=go)
    calls = asyncio.gather(*(ask(model) for _ in range(6)))
    await until(lambda: len(fake_model.requests) >= at_once)
    await asyncio.sleep(0.1)
    assert len(fake_model.requests) == at_once
    go.set()
    assert len(await calls) == 6


async def test_ollama_is_told_never_to_cut_the_prompt(ask, fake_model):
    said = "the prompt is longer than the context length currently available to the model"
    fake_model.say(Reply(said, 400))
    with pytest.raises(ModelError, match="too long"):
        await ask("ollama/llama3.1")
    [body] = [asked.body for asked in fake_model.requests]
    assert (body["options"]["num_ctx"], body["truncate"], body["shift"]) == (16384, False, False)


@pytest.mark.parametrize("finish", ["error", "network_error"])
async def test_an_answer_that_the_provider_broke_off_is_not_taken_as_whole(ask, fake_model, finish):
    fake_model.script = lambda _: Reply("Half an", finish=finish)
    with pytest.raises(ModelError, match="cut off"):
        await ask(MODEL)
