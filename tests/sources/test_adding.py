"""`vocion add`, and the first run's question about documents."""

import pytest

from tests import support
from tests.conftest import Cli
from tests.sources.made_up import help_centre, word
from tests.sources.vendor import add_source
from tests.terminal import Terminal

AGENT = "agents/support/agent.yaml"
HIRE = "You can hire a tandem for twenty pounds a day."


@pytest.fixture
def papers(tmp_path):
    folder = tmp_path / "Café papers"
    folder.mkdir()
    (folder / "hire.docx").write_bytes(word(("Hire a tandem", "Heading 1"), (HIRE, None)))
    return folder


def files(root):
    return {path: path.read_bytes() for path in root.glob("[!.]*/**/*") if path.is_file()}


def test_a_folder_reaches_a_draft_and_nothing_else_is_accepted(vocion, papers):
    add_source(vocion, "local-files", {"directory": str(papers.parent / "private")}, "other")
    shown = vocion("add", papers).stdout
    assert "cafe-papers holds 1 document" in shown and "hire.docx" in shown
    [review] = support.take(vocion, support.mail("Can I hire a tandem?", Subject="Tandem hire"))
    assert HIRE in vocion("reviews", "show", review["id"]).stdout
    problems = vocion.json("check")["problems"]
    assert {each["file"] for each in problems} == {"sources/other.yaml"}
    said = " ".join(each["message"] for each in problems)
    assert "no agent uses this source" in said and "waits for `vocion apply`" in said
    before = files(vocion.root)
    assert vocion.json("add", f"'{papers}/'")["slug"] == "cafe-papers"
    assert files(vocion.root) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("connectorSources: [knowledge] # Ours.\n", "connectorSources: [knowledge, faq] # Ours.\n"),
        ("connectorSources: []\n", "connectorSources: [faq]\n"),
        (
            "connectorSources: [\n  knowledge, # é\n]\n",
            "connectorSources: [\n  knowledge, faq, # é\n]\n",
        ),
        (
            "connectorSources:\r\n  - 'knowledge' # Ours.\r\n# Last.\r\nactive: true",
            "connectorSources:\r\n  - 'knowledge' # Ours.\r\n  - faq\r\n# Last.\r\nactive: true",
        ),
        ("# It reads every source.\n", "# It reads every source.\n"),
    ],
)
def test_the_agents_file_keeps_its_comments_and_its_style(vocion, before, after):
    start = "\ufeff# Zoë wrote this.\nslug: support\nname: Support\n"
    start += "skills: [draft_reply]\nworkflows: [support-reply]\n"
    start = start.replace("\n", "\r\n") if "\r" in before else start
    file = vocion.write(AGENT, start + before)
    vocion("add", vocion.write("faq/hire.md", HIRE).parent)
    assert file.read_bytes().decode() == start + after


def test_a_help_centre_comes_out_as_clean_passages(vocion):
    with help_centre() as site:
        shown = vocion("add", f"{site.url}/help").stdout
    assert "holds 3 documents" in shown and "Returns - Harbour Help" in shown
    asked = {request.path for request in site.requests}
    assert not asked & {"/", "/help/de", "/help/signin", "/help/community"}
    found = vocion.json("search", "Harbour Help frame", "--source", "help-centre", "-n", 50)
    assert {hit["text"] for hit in found} == {
        "You can return an unused bicycle within 45 days."
        f" Fill in the form ({site.url}/files/form.pdf).",
        "Helmets cannot be returned once the seal is broken.",
        "- Region: Europe; Service: Standard; Price: £14\n"
        "- Region: Europe; Service: Express; Price: £25",
        "Write your frame number on the box.",
    }
    assert vocion.json("check")["problems"] == []


def test_what_cannot_be_added_changes_no_file(vocion, papers):
    before = files(vocion.root)
    with help_centre() as site:
        for place, code, words in [
            (f"{site.url}/typo", 1, "404"),
            (f"{site.url}/app", 1, "JavaScript"),
            (site.url.replace("//", "//jo:secret@"), 2, "no name or password"),
            (site.url.replace("http", "ftp"), 2, "not the address of a web site"),
            (papers / "missing", 2, "no folder"),
            (papers / "hire.docx", 2, "is a file"),
            (vocion.root.parent, 2, "the workspace itself"),
            (vocion.root / "inbox", 2, "holds tickets"),
            (vocion.root / ".vocion", 2, "leaves the workspace"),
            ("", 2, "Name a folder"),
        ]:
            assert words in vocion("add", place, code=code).stderr
            assert files(vocion.root) == before
    assert "no agent 'nobody'" in vocion("add", papers, "--agent", "nobody", code=2).stderr


def test_the_first_run_reads_your_documents_and_leaves_no_made_up_article(tmp_path, papers):
    with Terminal(support.COMMAND, (200, 60), cwd=tmp_path) as terminal:
        for question, answer in [
            ("Folder for your workspace", "shop"),
            ("Business name", "Harbour Bikes"),
            ("Folder or address", "nowhere"),
            ("There is no folder", str(papers)),
            ("Built-in rules", ""),
            ("None for now", "4"),
        ]:
            terminal.wait_for(question)
            terminal.type(f"{answer}\n")
        terminal.wait_for("holds 1 document", "Ready.")
    vocion = Cli(tmp_path / "shop")
    assert [hit["text"] for hit in vocion.json("search", "tandem refund password")] == [HIRE]
    assert vocion.json("check")["problems"] == []
    vocion("eval")
