import asyncio
import sqlite3
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine.knowledge.query import expression
from engine.service.lifecycle import reload
from engine.sources import passages
from engine.store import documents
from tests.sources.vendor import add_source, find

HANDBOOK = """\
# Zoo

## Feeding

Aardvarks are fed at dusk, when they leave their burrows.

The keepers bring these each evening, in this order:

- termites
- cucumbers

Visitors may watch from the northern hide, in silence.

## Café

```sh
# Not a heading

order --coffee
```

Tickets
-------
Day passes cost $12.
"""


@pytest.fixture
def notes(vocion):
    add_source(vocion, "local-files", {"directory": "notes"})
    vocion.write("notes/zoo.md", HANDBOOK)
    return vocion


def test_passages_follow_headings_and_paragraphs():
    assert [(headings, text[:9], text[-6:]) for headings, text in passages.split(HANDBOOK)] == [
        (("Zoo", "Feeding"), "Aardvarks", "rrows."),
        (("Zoo", "Feeding"), "The keepe", "umbers"),
        (("Zoo", "Feeding"), "Visitors ", "lence."),
        (("Zoo", "Café"), "```sh\n# N", "ee\n```"),
        (("Zoo", "Tickets"), "Day passe", "t $12."),
    ]


@given(
    st.lists(st.sampled_from(["word ", "長", "x" * 700, ". ", "\n", "\n\n", "- ", ":"])).map(
        "".join
    )
)
def test_passages_are_bounded_and_lose_no_text(text):
    pieces = [piece for _, piece in passages.split(text)]
    assert all(0 < len(piece) <= passages.MAX_CHARS for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@given(st.text(st.characters() | st.sampled_from('"*^:(){}+-,\0\ud800 NEAROT')))
@example('a" OR "b NEAR(c d) body:e*')
@example("the")
@example(" ".join(map(str, range(50_000))))
def test_any_text_is_a_valid_query(text):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (body)")
    if match := expression(text):
        assert db.execute("SELECT * FROM t (?)", (match,)).fetchall() == []
    db.close()


@pytest.mark.parametrize("line", ["##\xa0Day\xa0passes", "\xa0## Day passes\xa0##", "##Day passes"])
def test_a_heading_as_editors_save_it(line):
    assert list(passages.split(f"{line}\n\xa0\n#4821 costs $12.")) == [
        (("Day passes",), "#4821 costs $12.")
    ]


def test_a_short_last_line_stays_with_the_answer():
    answer = "Two years on all kettles, from the day of delivery.\n\nRead more"
    assert list(passages.split(f"## Warranty\n\n{answer}")) == [(("Warranty",), answer)]


def test_stems_accents_and_whole_tickets(notes):
    assert find(notes, "KEEPER bringing")[0]["title"] == "Feeding"
    assert find(notes, "cafe")[0]["title"] == "Café"
    ticket = 'Hi! I can\'t see (AND NOT "find") what a day pass costs: is it $12*? Thanks, Jo'
    assert find(notes, ticket)[0]["text"] == "Day passes cost $12."
    assert find(notes, "Thanks so much!") == find(notes, "?!") == []
    assert "Day passes" in notes("search", "day", "pass").stdout


def test_scripts_without_spaces(notes):
    texts = {
        "返金はいつですか": "返金は5営業日以内に処理されます。",
        "怎么修改密码": "您可以在设置页面更改密码。",
        "猫": "我们不运送猫和狗。",
        "배송이 늦어요": "배송은 보통 3일 걸립니다.",
        "ขอคืนเงิน": "เราจะคืนเงินภายในห้าวัน",
        "भुगतान": "भुगतान कार्ड से करें।",
        "STRASSE": "Wir liefern an jede Straße.",
    }
    for number, text in enumerate(texts.values()):
        notes.write(f"notes/{number}.md", text)
    assert {query: find(notes, query)[0]["text"] for query in texts} == texts


def test_the_same_files_give_the_same_results_whatever_came_before(notes):
    for name in "dcba":
        notes.write(f"notes/{name}.md", "Bitterns boom.")
        notes.write("notes/gone.md", f"Bitterns and more bitterns, {name}.")
        find(notes, "bittern")
    (notes.root / "notes/gone.md").unlink()
    grown = notes.json("search", "bittern", "-n", 2)
    (notes.root / ".vocion/store.db").unlink()
    assert notes.json("search", "bittern", "-n", 2) == grown
    assert [hit["document"] for hit in grown] == ["notes/a.md", "notes/b.md"]


def test_a_disabled_or_removed_source_is_never_found(notes):
    for enabled in (True, False, True):
        add_source(notes, "local-files", {"directory": "notes"}, enabled=enabled)
        assert bool(notes.json("search", "aardvark")) == enabled
    (notes.root / "sources/far.yaml").unlink()
    assert notes.json("search", "aardvark") == []
    with closing(sqlite3.connect(notes.root / ".vocion/store.db")) as db:
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        assert db.execute("SELECT * FROM passage_terms ('aardvark')").fetchall() == []


async def test_objects_and_scopes(notes, engine):
    notes.write("objects/animal/type.yaml", "slug: animal\nlabel: Animal\n")
    notes.write("objects/animal/records/all.yaml", "- {id: a1, name: Arthur, species: aardvark}\n")
    await reload(engine)

    async def sources(**scope):
        return {hit.source for hit in await engine.knowledge.search("aardvark", **scope)}

    assert await asyncio.gather(sources(), sources()) == [{"far", "object:animal"}] * 2
    assert await sources(sources=[], object_types=["animal"]) == {"object:animal"}
    assert await sources(sources=["far"], object_types=[]) == {"far"}
    assert await sources(sources=["knowledge"], object_types=[]) == set()
    assert (
        await engine.store.read(documents.find, "object:animal", "a1")
    ).title == "Animal: Arthur"

    notes.write("objects/animal/records/all.yaml", "- {id: b1, name: Bert, species: bittern}\n")
    await reload(engine)
    assert await sources(sources=[]) == set()
    assert await engine.store.read(documents.find, "object:animal", "a1") is None
