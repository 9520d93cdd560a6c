"""An HTML page's own text, without the menus, banners and lists of links around it."""

import re
from contextlib import suppress
from typing import Literal
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.decoding import Encoding, detect
from engine.errors import BadInput
from engine.extraction import blocks
from engine.extraction.blocks import Block, Extracted, tidy

MAX_UNCLOSED_TAGS = 5000  # The parser's time grows with the square of their number.
_MAX_SPAN = 50

_META_CHARSET = re.compile(rb"""<meta\s[^>]{0,200}charset=["']?([\w-]{1,40})""", re.I)
_TAG = re.compile(
    r"<(/?)(?!(?:p|li|t[dhr]|d[dt]|[bh]r|img|input|meta|link|option|path)\b)[a-z]", re.I
)
_NEVER_TEXT = (
    "script, style, template, noscript, svg, iframe, select, textarea, nav, footer, dialog,"
    " [role=navigation], [role=banner], [role=contentinfo], [role=search], [role=dialog],"
    " del, s, strike, [style*=line-through], main[hidden]"
)
# The words by which sites name what surrounds an article. Comments are not the business's words.
_SURROUNDINGS = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|breadcrumbs?|sidebar|footer|toc|pagination|skip"
    r"|(?:cookies?|consent)[_-]?(?:banner|bar|notice|consent|popup)|related|relatives"
    r"|votes?|comments?|byline|author|meta|sr-only|visually-hidden|headerlink)(?:$|[\s_-])",
    re.I,
)
# These may also name a topic, so they count only around something to click.
_WIDGETS = re.compile(r"(?:^|[\s_-])(?:menu|share|social|feedback|newsletter|subscribe)\b", re.I)
_ASKS_FOR_FEEDBACK = re.compile(
    r"(was this \w* ?(helpful|useful)|did this answer your question|\d+ out of \d+ found this"
    r"|(last )?(updated|modified)( on|:| \d| over| about)(?=.*(\d{4}|ago|day$))).{0,40}",
    re.I,
)
_HIDING = re.compile(r"display\s*:\s*none", re.I)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "section", "article", "main", "header", "aside", "blockquote", "address"}
_BLOCKS |= {"dl", "dd", "details", "figure", "figcaption", "form", "hr", "center", "li", "caption"}
_BLOCKS |= {"table", "tr", "td", "th"}


def encoding_of(data: bytes, declared: str | None = None, fallback: str | None = None) -> Encoding:
    meta = _META_CHARSET.search(data, 0, 4000)
    return detect(data, declared, fallback=meta[1].decode() if meta else fallback)


def read(data: bytes, fallback: str | None) -> Extracted:
    encoding = encoding_of(data, fallback=fallback)
    if "\0\0\0" in (source := encoding.decode(data)):
        raise BadInput("the file is not text. Save the page again, as HTML.")
    page = parse(source)
    title = title_of(page)
    return Extracted(title, text_of(main_part(page)), blocks.warning_of(encoding))


def parse(source: str) -> LexborHTMLParser:
    unclosed = 0
    for tag in _TAG.finditer(source):
        unclosed = max(0, unclosed - 1) if tag[1] else unclosed + 1
        if unclosed > MAX_UNCLOSED_TAGS:
            raise BadInput(f"the page leaves over {MAX_UNCLOSED_TAGS:,} tags open. Mend its HTML.")
    return LexborHTMLParser(source)


def title_of(page: LexborHTMLParser) -> str:
    heading = page.css_first("title") or page.css_first("h1")
    return tidy(heading.text()) if heading else ""


def main_part(page: LexborHTMLParser) -> LexborNode | None:
    """This removes everything else from the page."""
    _remove(page.css(_NEVER_TEXT))
    if (main := page.css_first("main, [role=main]")) is None:
        if (main := page.body) is None:
            return None
        headers = page.css("header:not(article header, section header), #header, .site-header")
        _remove([each for each in headers if each.css_first("a, img, form")])
    opened = {each.attributes["aria-controls"] for each in page.css("[aria-controls]")}
    half = len(tidy(main.text())) / 2

    def surrounds(node: LexborNode) -> bool:
        given = node.attributes
        if "hidden" in given or _HIDING.search(given.get("style") or ""):
            # A folded answer is hidden too, until its question is clicked.
            names = f"{given.get('class')} {given.get('role')} {given.get('hidden')}"
            is_folded = re.search("answer|accordion|collaps|faq|pane|region|until-found", names)
            is_asked = (before := _sibling(node, "prev")) and _is_question(before)
            return not (is_folded or is_asked or given.get("id", "") in opened)
        # An id is often made from a heading's words, so it counts only if it is the word alone.
        is_named = _SURROUNDINGS.search(given.get("class") or "") or (
            node.tag == "div" and _SURROUNDINGS.fullmatch(given.get("id") or "")
        )
        is_widget = _WIDGETS.search(given.get("class") or "") and node.css_first("a, button, input")
        if not (is_named or is_widget or (node.tag == "aside" and node.css_first("li a"))):
            return False
        # A wrapper with a class such as `has-sidebar` holds the article itself.
        is_wrapper = node.css_first("h1, article") or len(tidy(node.text())) > half
        return not is_wrapper or bool(
            re.search(r"(^|[ _-])comments?( |$)", given.get("class") or "")
        )

    marked = main.css("aside, [class], [id], [hidden], [style]")
    _remove([node for node in marked if node.mem_id != main.mem_id and surrounds(node)])
    return main


def text_of(main: LexborNode | None, address: str = "") -> str:
    """With the page's own `address`, its relative links are given in full."""
    try:
        found = _Writer(address).read(main) if main else []
    except RecursionError:
        raise BadInput("the page's tags are nested too deeply. Mend its HTML.") from None
    return blocks.markdown(each for each in found if not _ASKS_FOR_FEEDBACK.fullmatch(each.text))


def _remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):  # Inner ones go first.
        node.decompose(recursive=False)


class _Writer:
    def __init__(self, address: str, *, keep_links: bool = False) -> None:
        self._address, self._keep_links = address, keep_links
        self._blocks: list[Block] = []
        self._words: list[str] = []  # Of the paragraph that is being written.
        self._bold = self._link = 0  # How many such tags are open.
        self._has_light_text = self._has_own_text = False  # Text outside bold, and outside links.

    def read(self, node: LexborNode) -> list[Block]:
        self._children(node)
        self._end_paragraph()
        return self._blocks

    def _children(self, node: LexborNode) -> None:
        for child in node.iter(include_text=True):
            self._node(child)

    def _node(self, node: LexborNode) -> None:
        tag = node.tag or ""
        if tag == "-text":
            text = node.text_content or ""
            self._words.append(text.replace("\n", " "))
            if any(map(str.isalnum, text)):
                self._has_light_text |= not self._bold
                self._has_own_text |= not self._link
        elif tag == "br":
            self._words.append("\n")
        elif not node.is_element_node:
            return
        elif tag in _HEADINGS or tag in ("summary", "dt") or "aria-expanded" in node.attributes:
            self._heading(node)
        elif _unfolds(node):
            self._add([Block("label", tidy(node.text()))])
        elif tag == "sup":
            self._words.append(blocks.raised(node.text().replace("\n", " ")))
        elif tag == "a" and node.attributes.get("href"):
            self._anchor(node)
        elif tag in ("b", "strong"):
            self._bold += 1
            self._children(node)
            self._bold -= 1
        elif tag in ("ul", "ol"):
            self._list(node)
        elif tag == "table" and not node.css_first("td table, td h1, td h2, td h3"):
            self._table(node)
        elif tag == "pre":
            self._add([Block("code", code)] if (code := node.text().strip("\n")) else [])
        elif tag in _BLOCKS:
            self._end_paragraph()
            self._children(node)
            self._end_paragraph()
        elif tag != "button":
            self._children(node)

    def _heading(self, node: LexborNode) -> None:
        text = tidy(node.text()).strip("¶#+ ")
        if node.tag in _BLOCKS and node.css_first("p"):
            self._add(self._inner(node))  # It is a whole folded section, and not its question.
        elif node.tag == "dt" and ((after := _sibling(node, "next")) is None or after.tag == "dt"):
            self._add(self._inner(node))  # No answer follows, as in a table of contents.
        elif text and not self._link:
            is_marked = node.tag in _HEADINGS and len(text) <= blocks.MAX_LABEL_CHARS
            level = _HEADINGS.get(node.tag or "", blocks.LOWEST_LEVEL)
            self._add([Block("heading" if is_marked else "label", text, level)])

    def _anchor(self, node: LexborNode) -> None:
        target, start = (node.attributes["href"] or "").strip(), len(self._words)
        leads_away = not target.startswith(("mailto:", "tel:"))
        self._link += leads_away
        self._children(node)
        self._link -= leads_away
        with suppress(ValueError):  # The address is malformed.
            address = "" if target.startswith("#") else urljoin(self._address, target)
            self._words[start:] = [blocks.linked("".join(self._words[start:]), address)]

    def _list(self, node: LexborNode) -> None:
        start = node.attributes.get("start") or ""
        number = int(start) if start.isdecimal() and len(start) < 4 else 1
        self._end_paragraph()
        # After "Fill in one of these forms:", a list of links is part of the text.
        is_introduced = bool(self._blocks) and self._blocks[-1].text.endswith(":")
        for child in node.iter():
            if child.tag in ("ul", "ol"):
                self._list(child)
                continue
            inner = self._inner(child, keep_links=is_introduced)
            is_question = inner[1:] and inner[0].kind == "label" and inner[0].text.endswith("?")
            if child.tag != "li" or is_question or any(each.kind == "heading" for each in inner):
                self._add(inner)
            elif inner:
                text = tidy(" ".join(each.text for each in inner if each.kind != "item"))
                mark = f"{number}." if node.tag == "ol" else "-"
                self._add([Block("item", f"{mark} {text}")] if text else [])
                self._add([Block("item", f"  {b.text}") for b in inner if b.kind == "item"])
                number += 1

    def _table(self, node: LexborNode) -> None:
        lines = [[c for c in row.iter() if c.tag in ("td", "th")] for row in node.css("tr")]
        if all(len(line) < 2 for line in lines):  # It only draws a box around its text.
            return self._add(self._inner(node))
        rows: list[list[str]] = []
        above: dict[int, tuple[int, str]] = {}  # A column → the last row of a tall cell, its text.
        for at, line in enumerate(lines):
            row: list[str] = []
            for cell in line:
                while above.get(len(row), (-1, ""))[0] >= at:
                    row.append(above[len(row)][1])
                text = tidy(" ".join(each.text for each in self._inner(cell, keep_links=True)))
                if not text and (icon := cell.css_first("img[alt]")):  # It may be a tick.
                    text = tidy(icon.attributes["alt"] or "")
                above[len(row)] = at + _span(cell, "rowspan") - 1, text[: blocks.MAX_LABEL_CHARS]
                row += [text, *[""] * (_span(cell, "colspan") - 1)]
            rows.append(row)
        if caption := node.css_first("caption"):
            self._add(self._inner(caption))
        has_header = bool(node.css_first("thead tr")) or all(
            c.tag == "th" or c.css_first("b, strong") or not c.text() for c in lines[0]
        )
        return self._add(list(blocks.table(rows, has_header=has_header)))

    def _inner(self, node: LexborNode, *, keep_links: bool = False) -> list[Block]:
        return [] if self._link else _Writer(self._address, keep_links=keep_links).read(node)

    def _add(self, found: list[Block]) -> None:
        self._end_paragraph()
        self._blocks += found

    def _end_paragraph(self) -> None:
        """One that is nothing but links is a menu."""
        if self._has_own_text or self._keep_links:
            self._blocks += blocks.paragraphs("".join(self._words), bold=not self._has_light_text)
        self._words, self._has_light_text, self._has_own_text = [], False, False


def _sibling(node: LexborNode, way: Literal["prev", "next"]) -> LexborNode | None:
    found: LexborNode | None = getattr(node, way)
    while found and not found.is_element_node:
        found = getattr(found, way)
    return found


def _is_question(node: LexborNode) -> bool:
    return (text := tidy(node.text())).endswith(("?", "？")) and len(text) <= blocks.MAX_LABEL_CHARS


def _unfolds(node: LexborNode) -> bool:
    """Whether it is a question that is clicked to see its answer, which follows it."""
    if node.tag not in ("a", "button") or not _is_question(node):
        return False
    after = _sibling(node, "next") or (node.parent and _sibling(node.parent, "next"))
    if after is None or after.tag not in _BLOCKS:
        return False
    return node.tag == "button" or node.attributes.get("href") in ("#", f"#{after.id}")


def _span(cell: LexborNode, name: str) -> int:
    given = (cell.attributes.get(name) or "")[:4]
    return min(max(int(given), 1), _MAX_SPAN) if given.isdecimal() else 1
