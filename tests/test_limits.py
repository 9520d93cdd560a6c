"""Input past a limit, through the real command; and any input, through the parsers."""

import json
import re
import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import BadInput
from engine.knowledge.query import expression as expression_for
from engine.mail import addresses
from engine.models.builtin import extract, template
from engine.models.llm import answers
from engine.retry_after import LONGEST, retry_after
from engine.sources import passages
from engine.sources.files.dates import Dates
from engine.workspace import syntax, templates
from engine.workspace.policy_patterns import matcher
from tests import support
from tests.forks import Fork, crashed
from vocion_tui.cli import vocion as command

MEMORY_BYTES = 450_000_000  # Beyond what the imports have taken.
CPU_SECONDS = 5
SKILL = "skills/draft-reply/SKILL.md"
HEAD = "From: jo@example.com\nSubject: Hi\n"
ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
DEEP = "[" * 50_000 + "]" * 50_000


def run_capped(words):
    import resource

    if (sizes := Path("/proc/self/statm")).exists():
        taken = int(sizes.read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (taken + MEMORY_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    command(words)


@pytest.fixture
def capped(root):
    """Runs `vocion` in a process of its own, and gives all that it printed."""
    pytest.importorskip("resource")

    def run(*args, code):
        words = list(map(str, ("-w", root, *args)))
        ended, said = Fork(run_capped, words, COLUMNS="500").start().finish()
        assert (ended, crashed(said)) == (code, False), said[-2000:]
        return said

    return run


def skill(text):
    return f"---\nslug: draft_reply\nname: Draft\ndescription: Drafts.\n---\n{text}\n"


def mail(parts, level):
    opening = "Content-Type: multipart/mixed; boundary=b{0}x\n\n--b{0}x\n"
    return HEAD + "".join(map(opening.format, range(level))) + "\nHello\n--b0x\n" * parts


WORKSPACE_FILES = {
    "aliases": ("agents/a.yaml", lambda: ALIASES, "more than 200,000 values"),
    "policy aliases": ("policy.yaml", lambda: ALIASES, "more than 200,000 values"),
    "deep YAML": ("agents/a.yaml", lambda: f"a: {DEEP}", "more than 32 levels"),
    "deep frontmatter": (SKILL, lambda: f"---\na: {DEEP}\n---\nHi", "more than 32 levels"),
    "huge policy": ("policy.yaml", lambda: "#\n" * 130_000, "256,000 bytes"),
    "huge template": (SKILL, lambda: skill(f"```template\n{'{{name}}' * 260_000}\n```"), "2 MB"),
    "huge knowledge": ("knowledge/a.md", lambda: "word " * 4_000_001, "20 MB"),
    "nested repeat": (
        "policy.yaml",
        lambda: "policies: [{match: '/(a+)+$/', action: block}]",
        "can hang",
    ),
}
TICKET_FILES = {
    "deep.json": (lambda: f'[{{"body": "Hi", "a": {DEEP}}}]', "more than 64 deep"),
    "deep.jsonl": (lambda: f'{{"body": "Hi", "a": {DEEP}}}\n', "nested"),
    "deep.eml": (lambda: mail(1, 2_000), "more than 20 deep"),
    "parts.eml": (lambda: mail(50_000, 1), "more than 500 parts"),
    "lines.eml": (lambda: HEAD + "\n" * 1_000_001, "1,000,000 lines"),
    "line.csv": (lambda: "email,body\njo@example.com," + "x" * 12_000_000, "5,000,000"),
    "line.jsonl": (lambda: json.dumps({"body": "x" * 12_000_000}), "5,000,000"),
    "line.json": (lambda: json.dumps({"body": "x" * 12_000_000}), "5,000,000"),
    "line.txt": (lambda: "x" * 12_000_000, "5,000,000"),
    "wide.csv": (lambda: "email,body" + ",a" * 2_000 + "\njo@example.com,Hi", "2,000 columns"),
}


@pytest.mark.parametrize("case", WORKSPACE_FILES)
def test_a_workspace_file_past_a_limit_is_named(vocion, capped, case):
    path, text, limit = WORKSPACE_FILES[case]
    vocion.write(path, text())
    said = capped("check", code=2)
    assert path in said and limit in said


@pytest.mark.parametrize("name", TICKET_FILES)
def test_a_ticket_file_past_a_limit_is_named(vocion, capped, name):
    text, limit = TICKET_FILES[name]
    said = capped("import", vocion.write(name, text()), code=2)
    assert name in said and limit in said


def test_a_zip_bomb_is_not_unpacked(root, capped):
    openpyxl.Workbook().save(path := root / "bomb.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b" " * 30_000_000)
    assert "would unpack to 30 MB" in capped("import", path, code=2)


def test_deep_json_in_an_option_is_refused(capped):
    assert "--input" in capped("run", "support-reply", "--input", f'{{"a": {DEEP}}}', code=2)


@pytest.mark.parametrize("tag", ["div", "blockquote", "b"])
def test_deep_html_keeps_its_text(vocion, capped, tag):
    html = f"<{tag}>" * 50_000 + "Where is my order?"
    capped("import", vocion.write("a.eml", f"{HEAD}Content-Type: text/html\n\n{html}"), code=0)
    assert "Where is my order?" in vocion.json("tickets", "list")[0]["body"]


def test_a_slow_regex_gives_the_strictest_verdict(vocion, capped):
    rule = {"match": "*", "action": "block", "conditions": [{"arg": "a", "match": "/(a|aa)+$/"}]}
    vocion.write("policy.yaml", json.dumps({"policies": [rule]}))
    args = json.dumps({"a": "a" * 100 + "!"})
    assert capped("policy", "test", "x.y", "--args", args, code=0).startswith("block")


def test_a_question_after_a_long_story_finds_its_passage(vocion):
    story = "Some background about my family and our long trip. " * 50
    support.take(
        vocion, support.mail(f"{story}I was charged twice for order 5512.", Subject="Hello")
    )
    assert "temporary hold" in vocion.json("reviews", "show", 1)["calls"][0]["input"]["body"]


SLOW_SKILLS = {
    "sections": f"```template\n{'{{#name}}' * 50_000}{'{{/name}}' * 50_000}\n```",
    "one long word": f"```template\n{'x' * 1_000_000}\n```",
    "open fences": "```template\n" * 100_000,
    "open tag": "```template\n{{" + " " * 100_000 + "\n```",
}


@pytest.mark.parametrize("case", SLOW_SKILLS)
def test_a_template_within_the_limit_is_read_quickly(vocion, capped, case):
    vocion.write(SKILL, skill(SLOW_SKILLS[case]))
    capped("check", code=2 if case == "open fences" else 0)


def texts(*pieces):
    """Text that is dense in a parser's own marks."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=16).map("".join)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=8,
)


@given(texts("a: ", "\n", "  ", "- ", "&x ", "*x", "<<: ", "[", "]", "{", "}", "'", "!", "---\n"))
def test_any_yaml_is_read_or_refused_with_its_line(text):
    try:
        syntax.read_yaml(text)
    except syntax.Malformed as error:
        assert 1 <= error.line <= len(text.splitlines()) + 1
    else:
        assert all(line >= 1 for line in syntax.lines(text).values())


@given(VALUES)
def test_json_records_come_back(value):
    assert syntax.read_yaml(syntax.json_as_yaml(json.dumps(value))) == value


@given(texts(*"()[]{}|*+?^$.\\-,a1", "(?<", "(?:", r"\u{", r"\k<", r"\W", "{2}", ">"), st.text())
def test_any_regex_matches_or_is_refused(body, text):
    with suppress(ValueError):
        assert matcher(f"/{body}/")(text, 1) in (True, False)


@given(st.text("aB.*", max_size=6), st.text("Ab.\n", max_size=6))
def test_a_glob_agrees_with_its_regex(glob, text):
    same = ".*".join(map(re.escape, glob.split("*")))
    assert matcher(glob)(text, 1) == bool(re.fullmatch(same, text, re.I | re.S))


@given(texts("{{", "}}", "{{name}}", "{{#name}}", "{{^name}}", "{{/name}}", "{{/input}}", "\n"))
def test_any_template_is_filled_or_refused(text):
    with suppress(template.TemplateError):
        assert "{{name}}" not in template.fill(
            template.parse(f"```template\n{text}\n```"),
            {name: name.upper() for name in template.NAMES},
        )


@given(texts("{{input.a}}", "{{", "}}", "\\1"))
def test_a_value_is_never_expanded(value):
    assert templates.render("<{{input.a}}>", {"input": {"a": value}}) == f"<{value}>"


@given(texts("# ", "## ", "\n", "\n\n", "```", "- ", "word " * 200, "x" * 1300, "===", "。"))
def test_any_document_gives_passages_within_the_limit(text):
    assert all(0 < len(passage) <= passages.MAX_CHARS for _, passage in passages.split(text))


@given(texts('"', "*", " AND ", " NEAR(", ")", "^", ":", "-", "返品", "refund", "\0"))
def test_any_query_is_valid_for_the_index(query):
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("create virtual table t using fts5(text)")
        if expression := expression_for(query):
            assert not db.execute("select * from t where t match ?", [expression]).fetchall()


@given(texts("9" * 20, "-", "Wed, 21 Oct 2026 ", "07:28:00 ", "GMT", "+9999", "²"))
def test_any_retry_after_is_within_a_day(value):
    assert 0 <= (retry_after({"retry-after": value}) or 0) <= LONGEST


@given(texts("01", "13", "2026", "/", ".", "-", ":", " ", "Mar", "T", "Z", "GMT+", "99", "年"))
def test_any_date_is_read_or_left_out(value):
    assert -86_400 < (Dates("dmy", list).read(value) or 0) < 7.3e9


@given(texts("jo@example.com", "jo@bücher.example", "@", "<", ">", '"', ",", ";", "\n", "=?"))
def test_any_recipients_are_bare_addresses_or_refused(text):
    with suppress(BadInput):
        bare = addresses.recipients("to", text)
        assert not set(bare) & set('<>"\r\n')
        assert addresses.recipients("to", bare) == bare


@given(texts("```", "json", "\n", "{", "}", '"a"', ":", "NaN", "1", "<think>", "</think>"))
def test_any_answer_fits_its_schema_or_is_refused(raw):
    with suppress(BadInput):
        assert isinstance(json.loads(answers.accept(raw, {"type": "object"})), dict)


@given(texts("order ", "#", "4821", "$", "49.00", "? ", ". ", "\n", "please " * 80, "Hi,"))
def test_what_builtin_extracts_is_short_and_on_one_line(text):
    assert len(extract.request(text)) <= extract.MAX_REQUEST + len("…")
    assert "\n" not in extract.request(text) + extract.orders(text) + extract.amounts(text)
