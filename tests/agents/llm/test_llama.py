"""The real llama.cpp server. SmolLM2 proves the path; its drafts are too poor to judge."""

import asyncio
import time

import httpx
import pytest

from tests.console.driver import console
from tests.servers.emulate import HOME
from tests.servers.process import free_port, serving
from tests.support import bodies, mail, take

pytestmark = [pytest.mark.servers, pytest.mark.timeout(900)]
TICKETS = ["I was charged twice for order #4821.", "How do I return a cracked jug?"]


@pytest.fixture(scope="module")
def llama():
    server = HOME.parent / "llama/bin/llama-server"
    weights = HOME.parent / "smollm2-360m-instruct-q8_0.gguf"
    assert server.exists() and weights.exists(), "Run .ci/servers/llama.sh"
    port = free_port()
    options = ["--jinja", "-t", "1", "-c", "1536", "-np", "1", "--log-disable", "--temp", "0"]
    options += ["--dry-multiplier", "0.8", "--dry-allowed-length", "12"]  # Or it repeats for ever.
    with serving(
        [server, "-m", weights, *options, "--host", "127.0.0.1", "--port", str(port)], port
    ):
        while httpx.get(f"http://127.0.0.1:{port}/health").status_code == 503:  # Still loading.
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"


@pytest.fixture
def connected(vocion, llama):
    assert "answers at" in vocion("connect", "model", "openai/local", "--url", llama).stdout
    return vocion


def test_tickets_become_drafts(connected):
    for number, text in enumerate(TICKETS):
        reviews = take(connected, mail(text, Subject=text, Message_ID=f"<{number}@example.com>"))
    assert len(reviews) == 2, connected.json("tickets", "list")
    review = connected.json("reviews", "show", reviews[0]["id"])
    calls = [span for span in review["trace"] if span["kind"] == "model"]
    assert calls[0]["name"] == "decide"
    assert all(s["tokensIn"] > 50 and s["tokensOut"] and s["cost"] == 0 for s in calls)
    connected("reviews", "approve", review["id"])
    assert bodies(connected.root)[0].startswith(review["body"])


def test_rewriting_and_translating(vocion, llama):
    take(vocion, mail("Wo bleibt mein Paket?", Subject="Paket"))
    vocion("connect", "model", "openai/local", "--url", llama)
    before = vocion.json("reviews", "show", 1)
    rewritten = vocion.json("reviews", "rewrite", 1, "--note", "shorter")
    read = vocion.json("reviews", "translate", 1, "--into", "English")
    translated = vocion.json(
        "reviews", "translate", 1, "--reply", "It arrives tomorrow.", "--into", "German"
    )
    assert read["message"] and read["reply"] and read["hash"] == rewritten["hash"]
    assert len({each["body"] for each in (before, rewritten, translated)}) == 3
    assert all(each["body"].endswith("\nAcme Support") for each in (rewritten, translated))
    calls = translated["trace"][len(before["trace"]) :]
    assert [each["name"] for each in calls] == ["rewrite", *["translate"] * 3]
    assert all(each["tokensIn"] and each["tokensOut"] for each in calls)
    vocion("reviews", "rewrite", 1, "--undo")
    assert vocion.json("reviews", "rewrite", 1, "--undo")["body"] == before["body"]


async def test_rewriting_in_the_console(vocion, llama):
    await asyncio.to_thread(take, vocion)
    await asyncio.to_thread(vocion, "connect", "model", "openai/local", "--url", llama)
    async with console(vocion.root, model="openai/local") as ui:
        before = ui.main.item.revisions[-1].body
        await ui.press("W", "s")
        await ui.until(lambda: ui.main.state.writing)
        await ui.main.state.writing.worker.wait()  # The model may outlast the driver's patience.
        await ui.see("Rewrote the reply", "before → rewritten")
        assert ui.main.item.revisions[-1].body != before
        await ui.press("z")
        await ui.see("Undone")
        assert ui.main.item.revisions[-1].body == before


@pytest.fixture
def librarian(connected):
    """An agent with no skills, so that an answer takes one call."""
    connected.write("agents/ask.yaml", "slug: ask\nname: Ask\nsystemPrompt: Be brief.\n")
    return connected


def test_chat(librarian):
    turn = librarian.json("chat", "ask", "-m", "How long do refunds take?")
    assert len(turn["answer"].split()) > 3


async def test_chat_streams(librarian, engine):
    await engine.chat.send(None, "ask", "Hello")  # A model's first answer is not streamed.
    seen = []
    turn = await engine.chat.send(None, "ask", "How long do refunds take?", on_text=seen.append)
    assert len(set(seen)) > 3 and seen[-1].strip() == turn.answer


def test_a_prompt_past_the_servers_context_is_reported(connected):
    assert take(connected, mail(" ".join(map(str, range(1000, 4000)))), code=1) == []
    [ticket] = connected.json("tickets", "list")
    assert ticket["state"] == "failed" and "too long" in ticket["reason"]
