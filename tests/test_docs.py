"""The manual holds: its commands run, its files load, its links resolve and its limits are true."""

import json
import re
import shlex
import sqlite3
from pathlib import Path
from pkgutil import resolve_name

import click
import openpyxl
import pytest
import yaml

from tests import support
from tests.fake_model import KEY, fake_model
from tests.servers.boxes import box
from vocion_tui.cli import vocion as command

__all__ = ["box", "fake_model"]

TOP = Path(__file__).parents[1]
PAGES = {path.name: path for path in [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]}
FENCE = re.compile(r"^ *(`{3,})(\w*)\n(.*?)^ *\1$", re.M | re.S)
SKILL = "skills/draft-reply/SKILL.md"
TICKET = "I was charged twice for order 5512."
# These need a terminal, an account, a tool server or a long history, or never end.
# They are only parsed.
PARSED = re.compile(
    r"|demo|work|connect (model|gmail)|.*--follow"
    r"|(connect (imap|jira)|sync issues|reviews approve 7|tune)\b.*"
)


def blocks(page, *languages):
    found = FENCE.findall(PAGES[page].read_text("utf-8"))
    return [text for _, language, text in found if language in languages]


def prose(path):
    return FENCE.sub("", path.read_text("utf-8"))


def commands(page):
    """The words after `vocion`, of each command in the page's shell blocks."""
    for line in "".join(blocks(page, "sh", "console")).replace("\\\n", "").splitlines():
        if found := re.match(r"(?:\$ |uv run |.* \| )?vocion(?![\w-])([^#]*?)( > .*|#.*)?$", line):
            yield shlex.split(found[1])


def parse(words):
    """As click would, but for files that are not there. No command runs."""
    context = command.make_context("vocion", [])
    while isinstance(context.command, click.Group) and words and words[0][0] != "-":
        name, found, words = context.command.resolve_command(context, words)
        context = click.Context(found, context, name)
    _, left, _ = context.command.make_parser(context).parse_args(list(words))
    assert not left


@pytest.fixture
def examples(vocion, box, fake_model, monkeypatch):
    """The files and history that the manual assumes, and the values of its made-up names."""
    monkeypatch.chdir(vocion.root)
    monkeypatch.setenv("OLLAMA_API_BASE", fake_model.origin)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    fake_model.script = lambda asked: {"status": "ready"} if "'ready'" in str(asked.body) else None
    rows = [f"T-{n},c{n}@example.com,Charged twice,{TICKET}" for n in (1001, 1002, 1003)]
    for name in ("tickets.csv", "export.csv", "old-tickets/a.csv"):
        vocion.write(name, "\n".join(["id,email,subject,body", *rows]))
    vocion.write("mail.mbox", f"From jo@example.com Mon Nov  2 10:00:00 2026\n{support.mail()}")
    book = openpyxl.Workbook()
    for row in (["Email", "Customer message"], ["jo@example.com", TICKET]):
        book.active.append(row)
    book.save("export.xlsx")
    vocion("import", "tickets.csv")
    for review in (2, 3):
        body = vocion.json("reviews", "show", review)["calls"][0]["input"]["body"]
        body = body.replace("Thanks for", "Many thanks for").replace("is unclear", "puzzles you")
        vocion("reviews", "approve", review, "--edit", json.dumps({"body": body}))
    first = vocion.json("reviews", "show", 1)
    vocion.write(SKILL, (vocion.root / SKILL).read_text("utf-8").replace("Best", "Kind"))
    vocion("apply")
    rules = re.findall(r"\br[0-9a-f]{6}\b", vocion("learn").stdout)
    return {
        "$HASH": first["hash"],
        "3f9a1c2": first["workspaceVersion"],
        "8b20e47": vocion.json("check")["version"],
        "ra51295": rules[0],
        "r7c40e2": rules[1],
        "http://127.0.0.1:8080/v1": fake_model.url,
    }


@pytest.mark.parametrize(
    "page", [page for page in PAGES if list(commands(page)) and page != "tutorial.md"]
)
def test_the_commands_run(page, vocion, request):
    shown = list(commands(page))
    for words in shown:
        parse(words)
    if not (runnable := [words for words in shown if not PARSED.fullmatch(" ".join(words))]):
        return
    values = request.getfixturevalue("examples")
    for words in runnable:
        vocion(*(values.get(word, word) for word in words), input="y\n")


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_in_the_text_exist(page):
    for span in re.findall(r"`vocion ([^`]+)`", prose(PAGES[page])):
        context = click.Context(command)
        for word in span.split():
            if isinstance(context.command, click.Group) and re.fullmatch(r"[a-z][a-z0-9-]*", word):
                context = click.Context(context.command.resolve_command(context, [word])[1])
            elif re.fullmatch(r"--[a-z-]+", word):
                assert any(word in each.opts for each in context.command.params), span


def test_sqlite_is_opened_as_python_3_15_requires(vocion, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **options: connect(path, **options))
    support.take(vocion)
    vocion("tickets", "forget", "jo@example.com", input="y\n")


def files(page):
    """The YAML examples whose first line names their file."""
    named = (re.match(r"# (\S+\.yaml)", text) for text in blocks(page, "yaml"))
    return [(found[1], found.string) for found in named if found]


@pytest.mark.parametrize("page", [page for page in PAGES if files(page)])
def test_the_example_files_load(page, vocion):
    for path, text in files(page):
        if path == "workspace.yaml":  # Only the keys to add are shown.
            before = yaml.safe_load((vocion.root / path).read_bytes())
            text = yaml.safe_dump(before | yaml.safe_load(text))
        vocion.write(path, text)
    problems = vocion.json("check")["problems"]
    assert [each for each in problems if "vocion apply" not in each["message"]] == []


def test_the_policy_example_prints_what_is_shown(vocion):
    vocion.write(*files("policy.md")[0])
    typed, _, printed = blocks("policy.md", "console")[0].partition("\n")
    assert vocion(*shlex.split(typed)[2:]).stdout == printed


@pytest.mark.parametrize("page", PAGES)
def test_every_link_resolves(page):
    for link in re.findall(r"\]\((?!https://)([^)]+)\)", prose(PAGES[page])):
        name, _, anchor = link.partition("#")
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.+)", prose(target).lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], link


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/([\w.-]+)", prose(PAGES["README.md"]))
    assert {*listed, "README.md"} == set(PAGES)


# For each row of the table of limits, in order: the constants that its figures state.
LIMITS = """
    workspace.syntax:MAX_FILE_BYTES
    workspace.companion_files:MAX_KNOWLEDGE_BYTES
    workspace.tree:MAX_TOTAL_BYTES
    extraction:MAX_DOCUMENT_BYTES workspace.tree:MAX_TOTAL_DOCUMENT_BYTES
    extraction.blocks:MAX_UNPACKED_BYTES
    extraction.pdf:MAX_PAGES MAX_OPERATIONS
    extraction.web_page:MAX_UNCLOSED_TAGS
    workspace.syntax:MAX_DEPTH
    workspace.syntax:MAX_VALUES
    runs.plans:MAX_DEPTH
    workspace.policy:MAX_BYTES
    workspace.policy:MAX_RULES MAX_CONDITIONS
    workspace.policy_patterns:MAX_PATTERN MAX_REPEAT
    policy.verdicts:MATCH_SECONDS
    flags.facts:MAX_FACTS
    flags.checks:MAX_OF_A_KIND
    flags.replies:MAX_SENTENCES
    mail.parts:MAX_MAIL_BYTES MAX_LINES MAX_PARTS MAX_DEPTH
    mail.parts:MAX_TEXT
    mail.parts:MAX_HEADER mail.fields:MAX_LINE
    sources.files.rows:MAX_ID
    sources.files.tables:MAX_COLUMNS HEADER_WITHIN
    sources.files.jsons:MAX_NESTING
    sources.files.workbooks:MAX_UNPACKED_BYTES MAX_PACKING
    sources.files.reader:MAX_PROBLEMS sources.runner:MAX_PROBLEMS
    mail.conversations:MAX_HISTORY
    service.mailbox_history:THREADS
    mail.addresses:MAX_RECIPIENTS MAX_ADDRESS
    actions.gmail_send:MAX_CHARACTERS
    mail.sizes:MAX_MAIL_BYTES MAX_ATTACHMENTS
    domain.attachment:MAX_FILE_BYTES
    mail.transport:TIMEOUT
    mail.gmail_api:LONGEST_PAUSE
    agents.job:MAX_STEPS agents.loop:MAX_DELEGATION
    agents.chat:MAX_MESSAGE
    agents.chat:REMEMBERED_TURNS
    agents.reply:MAX_HISTORY agents.acting:MAX_RESULT
    agents.attachment_text:MAX_FILES MAX_CHARACTERS
    tickets.attachments:MAX_UNPACKED_BYTES MAX_PLAIN_BYTES
    agents.retrieval:MAX_QUERY language.sentences:MAX_READ
    models.llm.backend:LOCAL_ROOM HOSTED_ROOM
    models.llm.wire:LOCAL_ANSWER_TOKENS MAX_ANSWER
    1 models.llm.backend:HOSTED_AT_ONCE
    models.llm.backend:LOCAL_SILENCE HOSTED_SILENCE
    sources.http:MAX_REPLY_BYTES REQUEST_SECONDS MAX_REDIRECTS
    sources.http:MAX_FILE_BYTES
    sources.http:LONGEST_PAUSE
    sources.paging:MAX_PAGES MAX_INNER_PAGES
    sources.connectors.web:MAX_LINKS LONGEST_DELAY
    sources.passages:MAX_CHARS
    knowledge.query:MAX_QUERY_CHARS MAX_TERMS
    knowledge.query:MAX_SENTENCES
    knowledge.examples:MAX_EXAMPLES
    actions.mcp_server:TIMEOUT MAX_PAGES
    actions.mcp_server:MAX_RESULT
    reviews.bulk:MAX_AT_ONCE
    console.main.state:MAX_UNDO
    console.main.editing:MAX_IN_PLACE authoring.open_file:MAX_BYTES
    console.pictures:MAX_PIXELS
    store.queue:MAX_SEARCH_WORDS
    store.items:MAX_EARLIER
    console.screens.replay:NEWEST
    authoring.learning:RECENT
    authoring.signals:MAX_PHRASE authoring.learning:MAX_RULE
    authoring.answers.proposals:MAX_REPLIES
    authoring.answers.saved:MAX_TITLE MAX_TEXT
    agents.rewriting:MAX_TEXT
    views.versions:LIMIT
    api.app:MAX_BODY_BYTES
"""
UNITS = {"MB": 10**6, "MiB": 2**20, "hours": 3600}


def constants(line):
    module = ""
    for word in line.split():
        named, _, name = word.rpartition(":")
        module = named or module
        package = "vocion_tui" if module.startswith(("console", "api")) else "engine"
        value = int(word) if word.isdigit() else resolve_name(f"{package}.{module}:{name}")
        yield from value.values() if isinstance(value, dict) else [value]


def test_the_table_of_limits_states_the_constants():
    cells = re.findall(r"^\|[^|]+\| (\d[^|]*)", prose(PAGES["limits.md"]), re.M)
    figures = (re.findall(r"(\d[\d,.]*) ?(\w*)", cell) for cell in cells)
    rows = ([float(n.replace(",", "")) * UNITS.get(u, 1) for n, u in row] for row in figures)
    for line in LIMITS.strip().splitlines():
        values = list(constants(line))
        assert any(row[: len(values)] == values for row in rows), line
