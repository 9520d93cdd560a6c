"""PDF, Word and HTML files as knowledge."""

import zipfile
from io import BytesIO

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from engine import extraction
from engine.extraction import pdf as pdf_reader
from engine.extraction.blocks import MAX_UNPACKED_BYTES
from engine.service.lifecycle import reload
from engine.workspace import tree
from tests.sources.made_up import PICTURE, pdf, text, word
from tests.sources.vendor import Raw, Vendor, add_source, connect, find, sync

BOLD = "Helvetica-Bold"
GOOD = pdf(text("Tandems are hired by the day.", 100))


def passages(vocion, document, query):
    found = vocion.json("search", query, "-n", 50)
    return {(hit["title"], hit["text"]) for hit in found if hit["document"] == document}


def test_a_pdf_reads_as_prose(vocion):
    def page(number, *lines):
        edges = text("Harbour Bikes handbook", 20), text(f"Page {number} of 2", 780, 280)
        stamp = "BT /Helvetica 60 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET\n"
        return "".join([edges[0], *lines, edges[1], stamp])

    def row(y, *cells, **style):
        return "".join(text(cell, y, 72 + 150 * at, **style) for at, cell in enumerate(cells))

    first = page(
        1,
        text("Handbook", 70, size=22),
        text("Returns", 110, size=16),
        text("You can return an unused bicycle within 45 days, provided that the self-", 140),
        text("adhesive label is on its frame. Do this:", 153),
        text("1.", 175)
        + text("Remove the pedals, and turn the handlebar sideways so that it", 175, 90),
        text("fits the box.", 188, 90),
        text("2.", 201) + text("Book a collection.", 201, 90),
        text("Do you deliver abroad?", 230, font=BOLD),
        row(255, "Region", "Price", "Time", font=BOLD),
        text("Europe and", 275)
        + text("Norway", 288)
        + text("$14", 275, 222)
        + text("5 days", 275, 372),
        text("Warranty", 700, size=16),
        text("The frame is covered against faults in its making for ten years from the", 730),
    )
    second = page(2, text("day on which you bought it.", 70))
    vocion.write("knowledge/handbook.PDF", pdf(first, second, password=""))
    assert passages(vocion, "knowledge/handbook.PDF", "handbook") == {
        (
            "Returns",
            "You can return an unused bicycle within 45 days, provided that the self-adhesive label"
            " is on its frame. Do this:\n\n1. Remove the pedals, and turn the handlebar sideways so"
            " that it fits the box.\n2. Book a collection.",
        ),
        ("Do you deliver abroad?", "- Region: Europe and Norway; Price: $14; Time: 5 days"),
        (
            "Warranty",
            "The frame is covered against faults in its making for ten years from the day on which"
            " you bought it.",
        ),
    }


def test_a_price_at_the_foot_of_each_page_is_no_footer(vocion):
    pages = (
        text(name, 100) + text(f"Price: ${n}", 700) for name, n in (("Tandem", 9), ("Trike", 5))
    )
    vocion.write("knowledge/hire.pdf", pdf(*pages))
    [(_, found)] = passages(vocion, "knowledge/hire.pdf", "tandem")
    assert "Price: $9" in found and "Price: $5" in found


def test_a_word_document_reads_with_its_changes_accepted(vocion):
    def finish(document):
        document.sections[0].header.paragraphs[0].text = "Handbook, for staff"
        document.add_paragraph().add_run("How long is the warranty?").bold = True
        changed = document.add_paragraph("The warranty lasts ")
        for tag, run in (("del", "<w:delText>two</w:delText>"), ("ins", "<w:t>ten</w:t>")):
            changed._p.append(parse_xml(f"<w:{tag} {nsdecls('w')}><w:r>{run}</w:r></w:{tag}>"))
        changed.add_run(" years.")
        changed.add_run(" Never admit a fault.").font.hidden = True
        document.add_heading("Opening hours")
        table = document.add_table(2, 2)
        for at, words in enumerate(["Weekdays", "9 to 5", "Saturday", "10 to 2"]):
            table.cell(*divmod(at, 2)).text = words

    steps = [("Remove the pedals.", "List Number"), ("Book a collection.", "List Number")]
    start = [("Handbook", "Title"), ("Returns", "Heading 1"), ("Do this:", None), *steps]
    vocion.write("knowledge/handbook.docx", word(*start, finish=finish))
    vocion.write("knowledge/~$ndbook.docx", b"\x03Sam")
    assert passages(vocion, "knowledge/handbook.docx", "handbook") == {
        ("Returns", "Do this:\n\n1. Remove the pedals.\n2. Book a collection."),
        ("How long is the warranty?", "The warranty lasts ten years."),
        ("Opening hours", "- Weekdays: 9 to 5\n- Saturday: 10 to 2"),
    }
    assert vocion.json("check")["problems"] == []


def test_an_html_file_is_read_in_the_encoding_that_it_names(vocion):
    page = "<meta charset=koi8-r><nav>Меню</nav><details><summary>Возврат</summary>Да, 45 дней."
    vocion.write("knowledge/faq.htm", page.encode("koi8-r"))
    assert passages(vocion, "knowledge/faq.htm", "Возврат Меню") == {("Возврат", "Да, 45 дней.")}


def marked_word():
    def finish(document):
        line = document.add_paragraph("Returns cost ")
        line.add_run("£10 ").font.strike = True
        line.add_run("£5 within 30")
        line.add_run("1").font.superscript = True
        line.add_run(" days.")

    return word(finish=finish)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Returns cost <s>£10</s> £5 within 30<sup>1</sup> days.".encode()),
        ("a.docx", marked_word()),
        (
            "a.pdf",
            pdf(
                text("Returns cost \\2435 within 30", 100)
                + text("1", 96, 198, size=7)
                + text(" days.", 100, 202)
            ),
        ),
    ],
    ids=["html", "docx", "pdf"],
)
def test_an_old_price_and_a_footnotes_mark_change_no_figure(vocion, name, content):
    vocion.write(f"knowledge/{name}", content)
    [(_, found)] = passages(vocion, f"knowledge/{name}", "returns")
    assert found == "Returns cost £5 within 30¹ days."


@pytest.mark.parametrize(
    "form",
    [
        "<button>{0}</button><div><p>{1}</div>",
        "<h3>{0}</h3><div style='display: none'>{1}</div>",
        "<p><a href='#{2}'>{0}</a></p><div id='{2}'>{1}</div>",
        "<a href='#{2}'><h4>{0}</h4></a><div id='{2}'>{1}</div>",
    ],
)
def test_a_folded_answer_stays_with_its_question(vocion, form):
    asked = {("Can I hire a tandem?", "Yes, by the day."), ("Can I hire a helmet?", "No.")}
    page = "".join(form.format(*each, f"a{at}") for at, each in enumerate(asked))
    vocion.write("knowledge/faq.html", page)
    assert passages(vocion, "knowledge/faq.html", "hire") == asked


@pytest.mark.parametrize(
    ("page", "said"),
    [
        (
            "<p>To hire, <a href='mailto:hi@example.com?subject=Hire'>write to us</a>.",
            "To hire, write to us (hi@example.com).",
        ),
        ("<table><tr><th>Bike<th>Hire<tr><td>Tandem<td><img alt=No>", "- Bike: Tandem; Hire: No"),
        ("<p>Updated on request, for any hire.", "Updated on request, for any hire."),
    ],
)
def test_a_page_keeps_what_its_reader_would_learn(vocion, page, said):
    vocion.write("knowledge/faq.html", page)
    assert [found for _, found in passages(vocion, "knowledge/faq.html", "hire")] == [said]


def bomb():
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("word/document.xml", b" " * (MAX_UNPACKED_BYTES + 1))
    return file.getvalue()


@pytest.mark.parametrize("is_inside", [True, False])
def test_each_unreadable_document_is_named_and_the_rest_load(vocion, tmp_path, is_inside):
    ole = b"\xd0\xcf\x11\xe0"
    causes = {
        "scan.pdf": (pdf(PICTURE), "scanned"),
        "locked.pdf": (pdf(text("Secret.", 100), password="x"), "encrypted"),
        "locked.docx": (ole + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        "cut.pdf": (GOOD[:200], "damaged"),
        "cut.docx": (word(("Text.", None))[:900], "damaged"),
        "renamed.docx": (ole, "old format"),
        "old.doc": (ole, "Save it as docx"),
        "empty.pdf": (b"", "empty"),
        "large.pdf": (b" " * (extraction.MAX_DOCUMENT_BYTES + 1), "over 20 MB"),
        "bomb.docx": (bomb(), "unpacks to over"),
        "bomb.pdf": (pdf(" " * (MAX_UNPACKED_BYTES + 1)), "unpacks to over"),
        "long.pdf": (pdf(*[""] * (pdf_reader.MAX_PAGES + 1)), "1,000 pages"),
        "deep.html": (b"<div>" * 100_000, "tags open"),
        "app.html": (b"<script>go()</script>", "no text"),
    }
    folder = vocion.root / "knowledge" if is_inside else tmp_path / "papers"
    folder.mkdir(exist_ok=True)
    for name, (data, _) in {**causes, "good.pdf": (GOOD, "")}.items():
        (folder / name).write_bytes(data)
    reports = [vocion.json("add", folder)["problems"]]
    if is_inside:
        reports.append([f"{p['file']}: {p['message']}" for p in vocion.json("check")["problems"]])
    for problems in reports:
        said = {each.partition(":")[0].rpartition("/")[2]: each for each in problems}
        assert said.keys() == causes.keys()
        assert [name for name, (_, cause) in causes.items() if cause not in said[name]] == []
    assert vocion.json("search", "tandems")[0]["text"] == "Tandems are hired by the day."


def test_a_scanned_page_among_others_is_named(vocion):
    vocion.write("knowledge/mixed.pdf", pdf(text("Tandems are hired by the day.", 100), PICTURE))
    assert "on page 2" in vocion("sync").stderr
    assert vocion.json("search", "tandems")[0]["document"] == "knowledge/mixed.pdf"


def test_documents_beyond_the_total_are_left_out(vocion, monkeypatch):
    monkeypatch.setattr(tree, "MAX_TOTAL_DOCUMENT_BYTES", len(GOOD))
    vocion.write("knowledge/a.pdf", GOOD)
    vocion.write("knowledge/b.pdf", GOOD)
    assert "b.pdf:1: the workspace's documents are over" in vocion("sync", code=1).stderr
    assert [hit["document"] for hit in vocion.json("search", "tandems")] == ["knowledge/a.pdf"]


async def test_an_earlier_version_is_searched_and_no_document_is_read_twice(engine, monkeypatch):
    read, calls = pdf_reader.read, []
    monkeypatch.setattr(pdf_reader, "read", lambda *given: calls.append(1) or read(*given))
    hire = engine.root / "knowledge/hire.pdf"

    async def found(workspace):
        agent = workspace.agents["support"]
        (ranking,) = await engine.knowledge.search_for_agent(
            workspace, agent, "unicycles", for_ticket=True, objects=False
        )
        return ranking.hits[0].passage.text

    hire.write_bytes(pdf(text("Unicycles cost ten pounds.", 100)))
    await reload(engine)
    first = engine.workspace
    assert "ten" in await found(first)
    (engine.root / "knowledge/other.md").write_text("Nothing to do with it.")
    await reload(engine)
    assert "ten" in await found(engine.workspace) and "ten" in await found(first)
    assert len(calls) == 1
    second = engine.workspace
    hire.write_bytes(pdf(text("Unicycles cost twelve pounds.", 100)))
    await reload(engine)
    assert "twelve" in await found(engine.workspace) and "ten" in await found(second)


def test_versions_show_no_binary_data(vocion):
    vocion("sync")
    vocion.write("knowledge/hire.pdf", GOOD)
    vocion("sync")
    shown = vocion("versions", "diff", "previous", "live").stdout
    assert f"A document of {len(GOOD):,} bytes" in shown and "%PDF" not in shown


def test_documents_on_drive_are_read_and_a_scan_is_fetched_once(vocion):
    files = {"hire": GOOD, "scan": pdf(PICTURE)}

    def drive(_, request):
        if request.path == "/drive/v3/files":
            return {"files": [{"id": n, "name": n, "mimeType": extraction.PDF} for n in files]}
        return Raw(200, files[request.path.rpartition("/")[2]])

    with Vendor(drive) as vendor:
        add_source(vocion, "drive")
        connect(vocion, "drive", vendor.url)
        [problem] = sync(vocion, code=1)["problems"]
        assert problem.startswith("scan:1: the file is scanned")
        vendor.requests.clear()
        sync(vocion)
        assert len(vendor.requests) == 1
    assert find(vocion, "tandems")[0]["text"] == "Tandems are hired by the day."
