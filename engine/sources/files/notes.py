"""A text or Markdown file: one ticket, or one document."""

import re
from pathlib import Path, PurePosixPath

from engine.decoding import Encoding
from engine.domain.knowledge import Document
from engine.errors import BadInput
from engine.mail import fields
from engine.sources.files.columns import Columns, ExportRow
from engine.sources.files.jsons import flatten
from engine.sources.files.text import read_text
from engine.text import valid
from engine.workspace.documents import frontmatter

_LABEL = re.compile(r"\**([A-Za-z][\w -]{0,24})\**:\**[ \t]*(.*)\n?")
_HEADING = re.compile(r"#[ \xa0]+(.*)\n?")


def read_note(path: Path, columns: Columns, encoding: Encoding) -> ExportRow:
    """Fields come from frontmatter, or from lines such as `From:` and `Subject:` at the top."""
    front, body = frontmatter(read_text(path, encoding))
    cells, body = flatten(front), body.lstrip()
    if not front and re.match(r"---\n[\w-]+:", body) and "\n---" not in body:
        raise BadInput("its frontmatter never ends. Close it with a `---` line.")
    at = 0
    while not front and (line := _LABEL.match(body, at)):
        known = columns.find((line[1],))
        if "body" in known or not (known or line[1].lower() in ("to", "cc")):
            break
        cells[line[1]], at = line[2], line.end()
    if not columns.find(tuple(cells)).keys() & {"email", "name", "subject"}:
        at = 0  # Such as "Status: still broken", which is the customer's own text.
    body = body[at:].strip()
    if "subject" not in columns.find(tuple(cells)):
        heading = _HEADING.match(body)
        cells["subject"] = heading[1] if heading else body.partition("\n")[0][:80]
        body = body[heading.end() :].strip() or body if heading else body
    return ExportRow(1, "the file", cells | {"body": body} if body else cells)


def page(path: str, text: str) -> Document:
    """A document whose id is its path, so that a reviewer can find the file."""
    name = PurePosixPath(path)
    front, body = frontmatter(valid(text))
    cells = {valid(key): valid(cell) for key, cell in flatten(front).items()}
    heading = _HEADING.match(body.lstrip())
    title = cells.get("title") or cells.get("subject") or (heading[1] if heading else name.stem)
    return Document(path, fields.line(title), body, metadata=cells)
