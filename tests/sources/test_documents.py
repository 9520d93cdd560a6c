"""PDF, Word and HTML files as knowledge."""

import asyncio
import zipfile
from io import BytesIO

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from engine import extraction
from engine.authoring.answers import saved
from engine.extraction import pdf as pdf_reader
from engine.extraction.blocks import MAX_UNPACKED_BYTES
from engine.service.lifecycle import open_engine, reload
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


def repacked(*changes):
    """A Word document with each change, which is the old bytes and the new, in all of its parts."""
    file, clean = BytesIO(), zipfile.ZipFile(BytesIO(word(("Tandems are hired by the day.", None))))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name in clean.namelist():
            content = clean.read(name)
            for old, new in changes:
                content = content.replace(old, new)
            packed.writestr(name, content)
    return file.getvalue()


def bomb():
    return repacked((b"Tandems", b" " * (MAX_UNPACKED_BYTES + 1)))


def run(words):
    return b'<w:r><w:t xml:space="preserve">%b</w:t></w:r>' % words


def field(kind):
    return b'<w:r><w:fldChar w:fldCharType="%b"/></w:r>' % kind


SENTENCE = b"<w:r><w:t>Tandems are hired by the day.</w:t></w:r>"
OPEN_XML, STRICT = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
AS_WORD_SAVES = {
    "strict": [
        (OPEN_XML + b"wordprocessingml/2006/main", STRICT + b"wordprocessingml/main"),
        (OPEN_XML + b"officeDocument/2006/", STRICT + b"officeDocument/"),
    ],
    "template": [(b"document.main+xml", b"template.main+xml")],
    "missing part": [(b'Target="theme/theme1.xml"', b'Target="../NULL"')],
    "page break": [(b"are hired", b'are</w:t><w:br w:type="page"/><w:t>hired')],
    "joined paragraphs": [
        (
            SENTENCE,
            b"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>%b</w:p><w:p>%b"
            % (run(b"Tandems are "), run(b"hired by the day.")),
        )
    ],
    "empty field": [
        (
            SENTENCE,
            b"%b<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>%b</w:sdtContent></w:sdt>"
            % (SENTENCE, run(b"Click here to enter text.")),
        )
    ],
}


@pytest.mark.parametrize("form", AS_WORD_SAVES)
def test_a_word_document_reads_the_same_in_another_form(vocion, form):
    vocion.write("knowledge/HIRE.DOCX", repacked(*AS_WORD_SAVES[form]))
    vocion.write("knowledge/~$HIRE.DOCX", b"\x03Sam")
    vocion("sync")
    [(_, found)] = passages(vocion, "knowledge/HIRE.DOCX", "tandems")
    assert found.split() == ["Tandems", "are", "hired", "by", "the", "day."]


def test_a_link_that_is_a_field_keeps_its_address(vocion):
    code = b'<w:r><w:instrText> HYPERLINK "https://example.com/hire" </w:instrText></w:r>'
    link = field(b"begin") + code + field(b"separate") + run(b"here") + field(b"end")
    vocion.write("knowledge/hire.docx", repacked((SENTENCE, run(b"Hire tandems ") + link)))
    [(_, found)] = passages(vocion, "knowledge/hire.docx", "tandems")
    assert found == "Hire tandems here (https://example.com/hire)"


def word_table(rows, style=None):
    def finish(document):
        table = document.add_table(0, len(rows[-1]), style)
        for row in rows:
            cells = table.add_row().cells
            for cell, words in zip(cells, row, strict=False):
                cell.text = words
            cells[len(row) - 1].merge(cells[-1])

    return word(finish=finish)


BY_DAYS = [["Hire", "Up to 2 days", "Up to 7 days"], ["Tandem", "£9", "£14"]]
BY_DAYS_SAID = "- Hire: Tandem; Up to 2 days: £9; Up to 7 days: £14"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.docx", lambda: word_table(BY_DAYS), BY_DAYS_SAID),
        ("a.docx", lambda: word_table([["Prices"], *BY_DAYS]), f"Prices:\n\n{BY_DAYS_SAID}"),
        (
            "a.docx",
            lambda: word_table([["Hire", "1 day"], ["Tandem", "£9"]], "Light Grid"),
            "- Hire: Tandem; 1 day: £9",
        ),
        (
            "a.html",
            lambda: (
                "<table><thead><tr><td>Hire<td>1 day</thead><tr><td>Tandem"
                '<td><span style="text-decoration: line-through">£12</span> £9</table>'
            ),
            "- Hire: Tandem; 1 day: £9",
        ),
    ],
)
def test_a_price_keeps_the_name_of_its_column(vocion, name, content, said):
    vocion.write(f"knowledge/{name}", content())
    assert [found for _, found in passages(vocion, f"knowledge/{name}", "tandem")] == [said]


@pytest.mark.parametrize("is_inside", [True, False])
def test_the_folder_beside_a_saved_page_is_not_read(vocion, tmp_path, is_inside):
    folder = "knowledge" if is_inside else tmp_path / "papers"
    read = {"Hire.html", "Miete.HTM", "other_files/page.html"}
    for name in (*read, "Hire_files/advert.html", "Hire_files/f.txt", "Miete-Dateien/chat.html"):
        vocion.write(f"{folder}/{name}", f"<p>Tandems are in {name}.")
    vocion.write(f"{folder}/Hire_files/saved_resource.html", "<html></html>")
    assert vocion.json("add", vocion.root / folder)["problems"] == []
    found = {hit["text"] for hit in vocion.json("search", "tandems", "-n", 50)}
    assert found == {f"Tandems are in {name}." for name in read}


ANSWER = "---\nanswer: a1\n---\n\n## Hire\n\nTandems are hired by the day, and cost £30.\n\n"
ANSWER += "Bring some identification and a deposit for the tandems.\n"


@pytest.mark.parametrize(
    ("name", "ending", "encoding"),
    [
        ("hire.md", "\r\n", "utf-8-sig"),
        ("hire.md", "\r", "utf-8"),
        ("hire.md", "\r\n", "utf-16"),
        ("hire.md", "\r\n", "cp1252"),
        ("HIRE.MD", "\n", "utf-8"),
    ],
)
async def test_a_saved_answer_stays_one_however_an_editor_saves_it(vocion, name, ending, encoding):
    typed = ANSWER.replace("## ", "##\xa0")  # On a Mac, the key for # leaves such a space behind.
    vocion.write(f"knowledge/answers/{name}", typed.replace("\n", ending).encode(encoding))
    [hit] = await asyncio.to_thread(vocion.json, "search", "tandems")
    async with open_engine(vocion.root) as engine:
        [answer] = saved.answers(engine.toolkit.context.workspace).values()
    assert hit["text"] == answer.text == ANSWER.partition("## Hire")[2].strip()


@pytest.mark.parametrize("is_inside", [True, False])
def test_each_unreadable_document_is_named_and_the_rest_load(vocion, tmp_path, is_inside):
    ole = b"\xd0\xcf\x11\xe0"
    causes = {
        "scan.pdf": (pdf(PICTURE), "scanned"),
        "stamped.pdf": (
            pdf(PICTURE.replace("9 0 0 9", "595 0 0 842") + " " + text("Scanned by an app", 790)),
            "scanned",
        ),
        "page.mhtml": (b"MIME-Version: 1.0", "HTML"),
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
