"""The real Ollama, with SmolLM2 imported from a file."""

import select
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import yaml

from tests.fake_model import DEFAULT, Reply
from tests.servers.emulate import HOME
from tests.servers.process import free_port, serving
from tests.support import take

pytestmark = [pytest.mark.servers, pytest.mark.timeout(900)]
MODEL = "ollama/smol"
MODELFILE = '''FROM {weights}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER temperature 0
PARAMETER num_thread 1
'''


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    program = HOME.parent / "ollama/bin/ollama"
    weights = HOME.parent / "smollm2-360m-instruct-q8_0.gguf"
    assert program.exists() and weights.exists(), "Run .ci/servers/llama.sh and ollama.sh"
    home, port = tmp_path_factory.mktemp("ollama"), free_port()
    (home / "Modelfile").write_text(MODELFILE.format(weights=weights))
    # Ollama sends any request that is not for loopback to its proxy, which here never answers.
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        dead_end = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env = {"HOME": str(home), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
        env |= {"HTTP_PROXY": dead_end, "HTTPS_PROXY": dead_end}
        with serving([program, "serve"], port, env=env):
            subprocess.run([program, "create", "smol"], cwd=home, env=env, check=True)
            yield f"http://127.0.0.1:{port}"
            subprocess.run([program, "rm", "smol"], env=env, check=True)
        assert not select.select([proxy], [], [], 0)[0], "Ollama tried to reach another machine"


def test_connect_and_chat(vocion, ollama):
    assert "answers at" in vocion("connect", "model", MODEL, "--url", ollama).stdout
    vocion.write("agents/ask.yaml", "slug: ask\nname: Ask\nconnectorSources: []\nsystemPrompt: Hi.")
    assert vocion.json("chat", "ask", "-m", "Say hello.")["answer"].strip()


def test_a_model_that_was_never_pulled_makes_work_wait(vocion, ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_BASE", ollama)
    monkeypatch.setenv("VOCION_MODEL", "ollama/absent")
    assert take(vocion, code=1) == []
    [ticket] = vocion.json("tickets", "list")
    assert ticket["state"] == "new" and "ollama pull absent" in ticket["reason"]


def test_a_tool_with_a_pattern_gets_its_arguments(vocion, ollama, fake_model, monkeypatch):
    """SmolLM2 cannot be relied on to choose a tool, so only the call for arguments reaches it."""
    statuses = []

    def relay(asked):
        if "Give the arguments" not in asked.prompt:
            operations = ["summarize_ticket", "notes.mark", "draft_reply"]
            decision = {"operations": operations, "outcome": "support-reply", "reason": ""}
            return decision if asked.schema else DEFAULT
        response = httpx.post(
            f"{ollama}/api/chat", json=asked.body | {"stream": False}, timeout=600
        )
        statuses.append(response.status_code)
        if response.is_error:
            return Reply(status=response.status_code, body=response.json())
        return response.json()["message"]["content"]

    fake_model.script = relay
    monkeypatch.setenv("OLLAMA_API_BASE", fake_model.origin)
    monkeypatch.setenv("VOCION_MODEL", MODEL)
    command = [sys.executable, str(Path(__file__).with_name("notes_server.py"))]
    vocion.write("tools/notes.yaml", yaml.dump({"slug": "notes", "name": "N", "command": command}))
    agent = vocion.root / "agents/support/agent.yaml"
    agent.write_text(f"{agent.read_text()}tools: [notes.mark]\n")
    vocion("apply")
    [held] = [review for review in take(vocion) if review["kind"] == "action"]
    [call] = vocion.json("reviews", "show", held["id"])["calls"]
    assert call["input"]["order"].isdecimal()
    assert set(statuses) == {200}
