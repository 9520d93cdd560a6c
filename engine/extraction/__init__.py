"""The text of a PDF, Word or HTML document, as Markdown that reads as prose.

`extract` takes bytes from anywhere. A format's library is imported when it is first needed.
"""

import re
from collections.abc import Collection
from hashlib import sha256
from pathlib import PurePosixPath

from engine.decoding import decode
from engine.errors import BadInput
from engine.extraction.blocks import MAX_UNPACKED_BYTES, Extracted

MAX_DOCUMENT_BYTES = 20_000_000
TOO_LARGE = f"the file is over {MAX_DOCUMENT_BYTES // 10**6} MB. Split it, or save it smaller."

PDF = "application/pdf"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
HTML = "text/html"
MEDIA_TYPES = {".pdf": PDF, ".docx": WORD, ".html": HTML, ".htm": HTML}

# How the folder beside a saved page is named, after the page's own name, in the commoner languages.
_BESIDE_PAGE = re.compile(
    r"(?:[_.](?:files|fld|fichiers|archivos|arquivos|ficheiros|bestanden|file|pliki|soubory)"
    r"|-(?:dateien|filer))/"
)


def media_type(name: str) -> str | None:
    """The type of a file that `extract` can read, by its name."""
    return MEDIA_TYPES.get(PurePosixPath(name).suffix.lower())


def without_page_parts(paths: Collection[str]) -> list[str]:
    """A browser saves a page's frames, adverts and scripts in a folder beside it."""
    pages = {path.lower().rpartition(".")[0] for path in paths if media_type(path) == HTML}
    return [
        path
        for path in paths
        if not any(at.string[: at.start()] in pages for at in _BESIDE_PAGE.finditer(path.lower()))
    ]


def extract(
    data: bytes, kind: str, *, encoding: str | None = None, limit: int = MAX_UNPACKED_BYTES
) -> Extracted:
    """`BadInput` says why there is no text. This takes time, so call it in a thread.

    `kind` is a media type. `encoding` serves for HTML that is not UTF-8 and names no other. A lower
    `limit` on the unpacked bytes also lowers the time that a hostile file can take.
    """
    return _read(data, kind, encoding, limit, whole=True)


def check(data: bytes, kind: str) -> None:
    """Raise what `extract` would, but read a PDF only as far as its first text."""
    _read(data, kind, None, MAX_UNPACKED_BYTES, whole=False)


def any_text(name: str, data: bytes) -> str:
    """The words in a file of any kind. A document that cannot be read has none."""
    if (kind := media_type(name)) not in (PDF, WORD):
        return decode(data)
    try:
        return extract(data, kind or "").text
    except BadInput:
        return ""


def as_shown(name: str, data: bytes) -> str:
    """Any file for a listing or a diff: its own text, or one line in place of binary data."""
    if media_type(name) in (PDF, WORD) or "\0" in decode(data[:4_000]):
        return (
            f"A document of {len(data):,} bytes, with the hash {sha256(data).hexdigest()[:12]}.\n"
        )
    return decode(data)


def _read(data: bytes, kind: str, encoding: str | None, limit: int, whole: bool) -> Extracted:
    if len(data) > MAX_DOCUMENT_BYTES:
        raise BadInput(TOO_LARGE)
    if not data:
        raise BadInput("the file is empty. Save or download it again.")
    try:
        if kind == PDF:
            from engine.extraction import pdf

            found = pdf.read(data, whole, limit)
        elif kind == WORD:
            from engine.extraction import word

            found = word.read(data, limit)
        else:
            from engine.extraction import web_page

            found = web_page.read(data, encoding)
    except (BadInput, ImportError):
        raise
    except Exception as error:  # On a damaged file, these libraries raise errors of every kind.
        cause = "the file is damaged, or is not what its name says."
        raise BadInput(f"{cause} Save or download it again.") from error
    if not found.text:
        cure = "Pictures, menus and what a script would add are not read."
        raise BadInput(f"the file has no text. {cure}")
    return found
