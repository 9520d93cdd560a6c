import pytest
import yaml

from engine.workspace.starter import is_sample, next_sample, write_starter
from tests.conftest import Cli


def test_init_writes_a_clean_workspace_with_no_tickets(vocion):
    checked = vocion.json("check")
    assert (checked["problems"], checked["workflows"]) == ([], ["support-reply"])
    vocion("work", "--once")
    assert vocion.json("tickets", "list") == []
    assert not (vocion.root / "samples").exists()


@pytest.mark.parametrize("name", ['Bo\'s "Bikes": #1', "no", "- {{x}} \\n", "Café 🚲", "123"])
def test_any_name_reaches_the_manifest_as_typed(tmp_path, name):
    Cli(tmp_path)("init", tmp_path / "acme", "--name", name)
    manifest = yaml.safe_load((tmp_path / "acme/workspace.yaml").read_bytes())
    assert manifest["name"] == manifest["mail"]["signature"] == name


@pytest.mark.parametrize("path", ["policy.yaml", "workspace.yml", "knowledge/orders.md", "inbox"])
def test_init_writes_nothing_where_a_file_is_in_the_way(tmp_path, path):
    vocion = Cli(tmp_path / "acme")
    mine = vocion.write(path, "mine")
    assert "already exists" in vocion("init", vocion.root, code=2).stderr
    assert [file for file in vocion.root.rglob("*") if file.is_file()] == [mine]
    assert mine.read_text() == "mine"


def test_the_samples_show_the_range(tmp_path):
    write_starter(tmp_path / "demo", samples=True)
    vocion = Cli(tmp_path / "demo")
    assert [next_sample(vocion.root) for _ in range(4)] == [True, True, True, False]
    vocion("work", "--once")
    tickets = vocion.json("tickets", "list")
    aside = {each["subject"]: each["state"] for each in tickets if each["state"] != "in_review"}
    assert (len(tickets), aside) == (15, {"Thank you!": "skipped", "Out of office": "skipped"})
    reviews = [
        vocion.json("reviews", "show", each["id"]) for each in vocion.json("reviews", "list")
    ]
    unanswered = {review["title"] for review in reviews if not review["passages"]}
    assert unanswered == {"help", "Pedido incompleto", "Account note", "Wholesale prices"}
    refund = next(review for review in reviews if review["title"] == "Refund now")
    assert any("sam.refunds@example.net" in flag["text"] for flag in refund["flags"])


def test_made_up_knowledge_is_known_until_it_is_rewritten(vocion):
    text = vocion.json("search", "charged twice")[0]["text"]
    assert is_sample(text)
    assert not is_sample(text.replace("five", "two"))


def test_the_command_that_init_suggests_survives_a_space(tmp_path):
    folder = tmp_path / "my acme"
    assert f'vocion -w "{folder}"' in Cli(folder)("init", folder).stdout


def test_the_demo_refuses_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr("vocion_tui.cli.start._need_terminal", lambda: None)
    notes = Cli(tmp_path).write("notes", "Mine")
    assert "Name a new folder" in Cli(tmp_path)("demo", notes, "--reset", code=2).stderr
    assert notes.read_text("utf-8") == "Mine"
