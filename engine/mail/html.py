"""HTML as the text that its reader would see."""

import re
from collections import Counter
from html.parser import HTMLParser

MAX_INDENT = 8  # Deeper quotations share this many marks, so the text grows linearly.

_UNSEEN = {"script", "style", "title", "template", "xml", "svg"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"}
_SELF_ENDING = {"p", "li", "td", "th", "tr", "dd", "dt"}
_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_PARAGRAPHS = {"p", "blockquote", "pre", "table", "ul", "ol", "dl", "hr", *_HEADINGS}
_LINES = {"div", "li", "tr", "dd", "dt", "section", "article", "header", "footer", "main", "nav"}
_LINES |= {"address", "aside", "caption", "center", "details", "figure", "form", "summary"}
_HIDING = re.compile(r"display\s*:\s*none", re.I)
_ENDLESS_NUMBER = re.compile(r"&#\d{20,};?")  # int() would refuse it.
_REACTION = re.compile(r"/assets/reaction/\w+\.\w+$")
_SPACES = re.compile(r"[ \t\r\n\f]+")


def to_text(html: str) -> str:
    """Quotations get `>`, headings `#`, list items `-`, and links their address."""
    writer = _TextWriter()
    # Not closed: before Python 3.13.4 that takes quadratic time on unfinished tags.
    writer.feed(_ENDLESS_NUMBER.sub("\ufffd", html) + "\n")
    writer.end_line()
    return "\n".join(writer.lines).strip()


class _TextWriter(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.words: list[str] = []  # The line being written.
        self.gap = False  # A blank line is due before the next text.
        self.mark = ""  # What the next line starts with.
        self.open: list[tuple[str, bool, str]] = []  # Tag, whether it hides, and its link.
        self.count: Counter[str] = Counter()
        self.hidden = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _SELF_ENDING and self.open and self.open[-1][0] == tag:
            self.handle_endtag(tag)
        given = {name: value or "" for name, value in attrs}
        if not self.hidden:
            self._begin(tag, given)
        if tag not in _VOID:
            hides = tag in _UNSEEN or "hidden" in given or _HIDING.search(given.get("style", ""))
            self.open.append((tag, bool(hides), given.get("href", "") if tag == "a" else ""))
            self.count[tag] += 1
            self.hidden += bool(hides)

    def handle_endtag(self, tag: str) -> None:
        while self.count[tag]:
            inner, hides, link = self.open.pop()
            if not self.hidden:
                self._end(inner, link)
            self.count[inner] -= 1
            self.hidden -= hides
            if inner == tag:
                break

    def handle_data(self, data: str) -> None:
        if self.hidden:
            return
        if not self.count["pre"]:
            self.words.append(data)
            return
        *whole, rest = data.replace("\r\n", "\n").split("\n")
        for line in whole:
            self.words.append(line)
            self.end_line(even_empty=True)
        self.words.append(rest)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Word's `<![if ...]>` and its broken cousins are comments, as in a browser."""
        return self.parse_bogus_comment(i)

    def _begin(self, tag: str, given: dict[str, str]) -> None:
        if tag == "br":
            self.end_line(even_empty=True)
        elif tag in ("td", "th"):
            self.words.append(" ")
        elif tag == "img" and _REACTION.search(given.get("src", "")):
            self.words.append(f"[{given['src']}] ")  # As in the plain text that Outlook writes.
        elif tag == "img" and given.get("alt"):
            self.words.append(given["alt"])
        self._break(tag)
        self.mark = "-" if tag == "li" else _HEADINGS.get(tag, self.mark)

    def _end(self, tag: str, link: str) -> None:
        label = "".join(self.words[-3:]) if link.startswith(("http://", "https://")) else ""
        if label.strip() and link.partition("//")[2].rstrip("/") not in label:
            self.words.append(f" ({link})")
        self._break(tag)
        if tag == "li" or tag in _HEADINGS:
            self.mark = ""

    def _break(self, tag: str) -> None:
        if tag in _PARAGRAPHS or tag in _LINES:
            self.end_line()
            self.gap |= tag in _PARAGRAPHS

    def end_line(self, even_empty: bool = False) -> None:
        line = "".join(self.words)
        self.words.clear()
        if not self.count["pre"]:
            line = _SPACES.sub(" ", line).strip(" ")
        line = line.replace("\xa0", " ").rstrip()
        if not line:
            self.gap |= even_empty
            return
        if self.gap:
            self.lines.append("")
        marks = (">" * min(self.count["blockquote"], MAX_INDENT), self.mark, line)
        self.lines.append(" ".join(filter(None, marks)))
        self.gap, self.mark = False, ""
