"""A Word document's body, as it reads with its tracked changes accepted."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any, NamedTuple
from zipfile import ZipFile

from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn

from engine.errors import BadInput
from engine.extraction import blocks
from engine.extraction.blocks import Block, Extracted

Element = Any  # Of lxml, which has no types.

_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"  # Both are kept in Microsoft's older container.
_OFF = ("0", "false", "off")
_VALUE, _PARAGRAPH, _TABLE, _RUN, _LINK = map(qn, ("w:val", "w:p", "w:tbl", "w:r", "w:hyperlink"))
_CONTROL, _FIELD_CODE = qn("w:sdt"), qn("w:instrText")
_DELETED = (qn("w:del"), qn("w:moveFrom"))
_FIELD_LINK = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
# "Strict Open XML" has the same elements under other names.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": "w",
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": "r",
}
_MAX_COLUMNS = 63  # As in Word.


class _List(NamedTuple):
    shape: str  # Lists of one shape count on from each other, unless one restarts.
    numbered_depths: set[str]
    restarts: bool


def read(data: bytes, limit: int) -> Extracted:
    if data.startswith(_OLD_OR_ENCRYPTED):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise BadInput("the file is encrypted. Save a copy without the password.")
        raise BadInput("the file is in Word's old format. Open it, and save it as docx.")
    with ZipFile(BytesIO(data)) as packed:
        reader = _Reader(_Package(packed, limit))
    text = blocks.markdown(reader.blocks(reader.body))
    return Extracted(blocks.title_of(text), text)


class _Package:
    """Only the parts with text are unpacked, so a large or a missing picture does no harm."""

    def __init__(self, packed: ZipFile, limit: int) -> None:
        self._packed, self._limit, self._room = packed, limit, limit

    def part(self, name: str) -> Element:
        with self._packed.open(name) as part:
            content = part.read(self._room + 1)
        self._room -= len(content)
        if self._room < 0:
            raise blocks.too_much_unpacked(self._limit)
        for strict, prefix in _STRICT.items():
            content = content.replace(strict, nsmap[prefix].encode())
        return parse_xml(content)

    def relations(self, name: str) -> list[Element]:
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        return list(self.part(listing)) if listing in self._packed.namelist() else []

    def related(self, name: str, kind: str) -> list[str]:
        """The names of the parts of one kind that a part refers to."""
        found = (each for each in self.relations(name) if each.get("Type").endswith(f"/{kind}"))
        paths = (posixpath.join(posixpath.dirname(name), each.get("Target")) for each in found)
        return [posixpath.normpath(path).lstrip("/") for path in paths]


def _value(element: Element, path: str) -> str | None:
    """A setting such as `w:pPr/w:pStyle`. One that is there with no value is switched on."""
    found = None if element is None else element.find(_qualified(path))
    return None if found is None else str(found.get(_VALUE, "1"))


@cache
def _qualified(path: str) -> str:
    return "/".join(map(qn, path.split("/")))


def _is_on(element: Element, path: str) -> bool:
    return _value(element, path) not in (None, *_OFF)


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants with these tags, through content controls and tracked insertions."""
    for child in element:
        if child.tag in tags:
            yield child
        elif not _is_left_out(child):
            yield from _within(child, *tags)


def _is_left_out(element: Element) -> bool:
    """A form's field that nobody has filled in shows words such as "Click here to enter text"."""
    if element.tag == _CONTROL:
        return _is_on(element, "w:sdtPr/w:showingPlcHdr")
    return element.tag in _DELETED or str(element.tag).endswith("}Fallback")


def _is_read(run: Element) -> bool:
    """Text that is hidden or struck out, as an old price may be, is not."""
    return not any(_is_on(run, f"w:rPr/w:{each}") for each in ("vanish", "strike", "dstrike"))


def _is_bold(element: Element) -> bool:
    return all(
        _is_on(run, "w:rPr/w:b") or _value(run, "w:rPr/w:rStyle") == "Strong"
        for run in _within(element, _RUN)
        if _is_read(run) and run.text.strip()
    )


class _Reader:
    def __init__(self, package: _Package) -> None:
        [main] = package.related("", "officeDocument")
        self.body = package.part(main).find(qn("w:body"))
        self._links = {each.get("Id"): each.get("Target") for each in package.relations(main)}
        styles = (each for name in package.related(main, "styles") for each in package.part(name))
        self._styles = {each.get(qn("w:styleId")): each for each in styles}
        self._counts = Counter[tuple[str, int]]()
        self._begun: set[str] = set()
        self._lists: dict[str, _List] = {}
        for name in package.related(main, "numbering"):
            self._lists = _lists(package.part(name))

    def blocks(self, parent: Element) -> Iterator[Block]:
        begun = ""  # The text of paragraphs whose ends were deleted, which joins the next one.
        for element in _within(parent, _PARAGRAPH, _TABLE):
            if element.tag == _TABLE:
                yield from self._table(element)
                continue
            begun += self._text(element)
            following = element.getnext()
            goes_on = following is not None and following.tag == _PARAGRAPH
            if not (goes_on and _is_on(element, "w:pPr/w:rPr/w:del")):
                yield from self._paragraph(element, begun)
                begun = ""
            for text_box in _within(element, qn("w:txbxContent")):
                yield from self.blocks(text_box)

    def _paragraph(self, paragraph: Element, text: str) -> Iterator[Block]:
        style = self._styles.get(_value(paragraph, "w:pPr/w:pStyle") or "")
        name = (_value(style, "w:name") or "").lower()  # Built-in names are English in every file.
        if not (line := blocks.tidy(text)) or name.startswith(("toc ", "contents ")):
            return

        def setting(path: str) -> str:
            return _value(paragraph, f"w:pPr/{path}") or _value(style, f"w:pPr/{path}") or ""

        heading, outline = re.fullmatch(r"heading (\d)", name), setting("w:outlineLvl")
        if name == "title":
            yield Block("label", line, 1)
        elif heading or re.fullmatch("[0-8]", outline):
            level = int(heading[1]) + 1 if heading else int(outline) + 2
            is_short = len(line) <= blocks.MAX_LABEL_CHARS  # Contracts style clauses as headings.
            yield Block("heading" if is_short else "paragraph", line, level)
        elif (list_id := setting("w:numPr/w:numId")) not in ("", "0"):
            if line.endswith("?") and _is_bold(paragraph):
                yield Block("label", line)
            else:
                mark = self._mark(list_id, abs(int(setting("w:numPr/w:ilvl") or 0)))
                yield Block("item", f"{mark} {line}")
        else:
            yield from blocks.paragraphs(text, bold=_is_bold(paragraph))

    def _mark(self, list_id: str, depth: int) -> str:
        mark, known = "-", self._lists.get(list_id)
        if known and str(depth) in known.numbered_depths:
            restarts = known.restarts and list_id not in self._begun
            self._begun.add(list_id)
            for deeper in range(depth if restarts else depth + 1, 9):
                del self._counts[known.shape, deeper]
            self._counts[known.shape, depth] += 1
            mark = f"{self._counts[known.shape, depth]}."
        return f"  {mark}" if depth else mark

    def _text(self, element: Element) -> str:
        parts, code, start = list[str](), "", 0
        for child in _within(element, _RUN, _LINK):
            if child.tag == _LINK:
                address = self._links.get(child.get(qn("r:id")), "")
                parts.append(blocks.linked(self._text(child), address))
                continue
            if _is_read(child):
                for each in child.findall(qn("w:br")):
                    each.attrib.clear()  # The end of a page or a column parts two words as well.
                is_raised = _value(child, "w:rPr/w:vertAlign") == "superscript"
                parts.append(blocks.raised(child.text) if is_raised else child.text)
            for each in child:  # A link that was pasted in is often a field.
                mark = each.get(qn("w:fldCharType"))
                if each.tag == _FIELD_CODE:
                    code += each.text or ""
                elif mark == "begin":
                    code, start = "", len(parts)
                elif mark == "end" and (link := _FIELD_LINK.match(code)):
                    code, parts[start:] = "", [blocks.linked("".join(parts[start:]), link[1])]
        return "".join(parts)

    def _table(self, table: Element) -> Iterator[Block]:
        lines = [r for r in _within(table, qn("w:tr")) if not _is_on(r, "w:trPr/w:del")]
        cells = [list(_within(line, qn("w:tc"))) for line in lines]
        if all(len(row) < 2 for row in cells):  # It only draws a box around its text.
            yield from (block for row in cells for cell in row for block in self.blocks(cell))
            return
        rows: list[list[str]] = []
        for line in cells:
            row: list[str] = []
            for cell in line:
                text = blocks.tidy(" ".join(block.text for block in self.blocks(cell)))
                if rows and _value(cell, "w:tcPr/w:vMerge") not in (None, "restart"):
                    text = "".join(rows[-1][len(row) : len(row) + 1])[: blocks.MAX_LABEL_CHARS]
                span = min(int(_value(cell, "w:tcPr/w:gridSpan") or 1), _MAX_COLUMNS)
                row += [text, *[""] * (span - 1)]
            rows.append(row)
        has_header = _is_on(lines[0], "w:trPr/w:tblHeader") or _is_bold(lines[0])
        yield from blocks.table(rows, has_header=has_header or self._has_bold_top(table))

    def _has_bold_top(self, table: Element) -> bool:
        """Whether the table's style makes its first row bold."""
        look = table.find(_qualified("w:tblPr/w:tblLook"))
        style = self._styles.get(_value(table, "w:tblPr/w:tblStyle") or "")
        if style is None or look is None or look.get(qn("w:firstRow"), "0") in _OFF:
            return False
        parts = style.findall(qn("w:tblStylePr"))
        return any(x.get(qn("w:type")) == "firstRow" and _is_on(x, "w:rPr/w:b") for x in parts)


def _lists(numbering: Element) -> dict[str, _List]:
    numbered = {
        shape.get(qn("w:abstractNumId")): {
            level.get(qn("w:ilvl"))
            for level in shape.findall(qn("w:lvl"))
            if _value(level, "w:numFmt") not in ("bullet", "none")
        }
        for shape in numbering.findall(qn("w:abstractNum"))
    }
    found = {}
    for each in numbering.findall(qn("w:num")):
        shape = _value(each, "w:abstractNumId") or ""
        restarts = _is_on(each, "w:lvlOverride/w:startOverride")
        found[each.get(qn("w:numId"))] = _List(shape, numbered.get(shape, set()), restarts)
    return found
