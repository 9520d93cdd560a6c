import pytest

from engine.config import Config
from tests.fake_model import KEY, FakeModel, Reply
from tests.support import take

HEAD = "version: 1\norgId: desk\nname: Desk # Ours\nlead: support\n"


@pytest.fixture
def bare(fake_model, monkeypatch):
    for name in fake_model.env:
        monkeypatch.delenv(name)
    return fake_model


def test_a_key_is_tried_stored_and_used(vocion, bare):
    before = (vocion.root / "workspace.yaml").read_text()
    result = vocion("connect", "model", "gpt-4o-mini", "--ask-key", input=f"\ufeff {KEY}\r\n")
    assert KEY not in result.output
    after = (vocion.root / "workspace.yaml").read_text()
    assert after == before.replace("model: builtin", "model: gpt-4o-mini") != before
    assert len(take(vocion)) == 1
    assert {asked.headers["authorization"] for asked in bare.requests} == {f"Bearer {KEY}"}
    assert KEY in Config(vocion.root).path("models").read_text()


def test_a_refused_or_missing_key_changes_nothing(vocion, bare):
    before = (vocion.root / "workspace.yaml").read_bytes()
    bare.say(Reply("No", 401))
    connect = ("connect", "model", "gpt-4o-mini", "--ask-key")
    assert "refused the key" in vocion(*connect, input=KEY, code=1).stderr
    assert "needs a key" in vocion(*connect, input="", code=2).stderr
    assert "Copy it again" in vocion(*connect, input="sk-a b", code=2).stderr
    assert (vocion.root / "workspace.yaml").read_bytes() == before
    assert Config(vocion.root).read("models") == {}


def test_a_key_goes_only_to_its_own_address(vocion, fake_model):
    with FakeModel() as local:
        vocion("connect", "model", "openai/local", "--url", local.url)
        take(vocion)
        assert len(local.requests) == 4 and fake_model.requests == []
        assert KEY not in str([asked.headers for asked in local.requests])
        vocion("connect", "model", "openai/gpt-4o-mini")  # The local server must not get this one.
        assert (len(local.requests), len(fake_model.requests)) == (4, 1)


def test_connecting_ollama_lets_the_workspace_use_it(vocion, bare):
    vocion("connect", "model", input="ollama/llama3.1\n")
    assert len(take(vocion)) == 1
    assert bare.requests[0].path == "/ollama/api/chat"


@pytest.mark.parametrize("url", ["localhost:8080", "http://", "http://127.0.0.1:port"])
def test_a_bad_address(vocion, url):
    assert "must be a URL" in vocion("connect", "model", "openai/x", "--url", url, code=2).stderr


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# The end", "# The end\n\ndefaults:\n  model: builtin\n"),
        ("defaults:\nmail: {}\n", "defaults:\n  model: builtin\nmail: {}\n"),
        ("defaults: # None\n", "defaults:\n  model: builtin # None\n"),
        ("defaults: {}\n", 'defaults: {model: "builtin"}\n'),
        ("defaults: {temperature: 0}\n", 'defaults: {model: "builtin", temperature: 0}\n'),
        ("defaults:\n    temperature: 0\n", "defaults:\n    model: builtin\n    temperature: 0\n"),
        ("# é🙂\ndefaults:\n  model: 'a/b' # Why\n", "# é🙂\ndefaults:\n  model: builtin # Why\n"),
        ("defaults:\n  model:\n", "defaults:\n  model: builtin\n"),
    ],
)
@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_default_changes(vocion, before, after, mark, end):
    file = vocion.write("workspace.yaml", mark + (HEAD + before).replace("\n", end))
    vocion("connect", "model", "builtin")
    assert file.read_bytes().decode() == mark + (HEAD + after).replace("\n", end)


def test_a_second_model_leaves_the_queue_on_the_first(vocion, bare):
    with FakeModel() as second:
        vocion("connect", "model", "ollama/first", "--url", bare.origin)
        said = vocion("connect", "model", "ollama/second", "--url", second.origin)
        assert "still ollama/first" in said.stdout and "--default" in said.stderr
        take(vocion)
        assert (len(bare.requests), len(second.requests)) == (4, 1)
        vocion("replay", "--to-model", "ollama/second", "--no-judge")
        assert (len(bare.requests), len(second.requests)) == (4, 4)
        vocion("connect", "model", "ollama/second", "--default")
    assert "model: ollama/second" in (vocion.root / "workspace.yaml").read_text()


def test_builtin_can_stay_the_default(vocion, bare):
    vocion("connect", "model", "ollama/first", "--no-default")
    vocion("connect", "model", "openai/second", "--url", bare.url)
    assert "model: builtin" in (vocion.root / "workspace.yaml").read_text()
