"""Bytes become text here, whether they come from a file, a mail or a web page."""

import codecs
import re
from dataclasses import dataclass

import webencodings

from engine.domain.problem import Problem
from engine.text import one_line, valid

UTF8 = "utf-8"
SAMPLE_BYTES = 200_000  # As much as chardet reads.

_JIS = "iso-2022-jp"
_JIS_ESCAPE = b"\x1b$B"
_LONG_ASCII = re.compile(rb"(?<![\0-\x7f])[\0-\x7f]{120,}")
_WORDS_AROUND = re.compile(
    r"(?<!\w)[^,;\t\n]{0,20}[^\0-\x7f][^,;\t\r\n]{0,20}\w{0,12}|[^\0-\x7f].{0,20}"
)
_PRICE = re.compile(rb"(?<![A-Za-z\x80-\xff])[\xa3\xa5] ?\d")  # chardet may take £20 for Ł20.
# Mail may also be in ISO 8859-2, -7 or -15. Guessing these others would garble Western text.
_RARE = ["johab", *(f"iso8859-{n}" for n in (1, 3, 4, 5, 6, 8, 9, 10, 13, 14, 16))]
_UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
# The names that chardet gives and browsers do not know.
_WEB_NAMES = {"CP874": "windows-874", "CP932": "shift_jis", "CP949": "euc-kr"}
# These Python codecs read more than the ones that webencodings chooses.
_WIDER_CODECS = {"gbk": "gb18030", _JIS: "iso2022_jp_ext"}


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str  # As browsers name it.
    assumed: bool = False
    example: str = ""  # Some words that depend on the guess.

    @property
    def codec(self) -> str:
        """Python's name for it."""
        found = webencodings.lookup(self.name) or webencodings.UTF8
        return _WIDER_CODECS.get(self.name, found.codec_info.name)

    def errors(self, otherwise: str) -> str:
        """The name of the handler for bytes that the codec cannot read."""
        return "jis-extensions" if self.name in (_JIS, "euc-jp") else otherwise

    def decode(self, data: bytes, errors: str = "replace") -> str:
        return valid(data.decode(self.codec, self.errors(errors))).removeprefix("\ufeff")

    def warnings(self, file: str, cure: str = "save it as UTF-8") -> list[Problem]:
        """Says what was assumed, if anything was."""
        message = (
            f"the text is not UTF-8, so {self.name} was assumed, as in `{self.example}`."
            f" If that reads wrong, {cure}."
        )
        if self.name == UTF8:
            message = "some bytes are not UTF-8, and cannot be read. Type those characters again."
        return [Problem("warning", file, 1, message)] if self.assumed else []


def decode(
    data: bytes, declared: str | None = None, *, fallback: str | None = None, in_mail: bool = False
) -> str:
    """The text, without a byte order mark. It never fails: an unreadable byte becomes U+FFFD."""
    return detect(data, declared, fallback=fallback, in_mail=in_mail).decode(data)


def detect(
    data: bytes, declared: str | None = None, *, fallback: str | None = None, in_mail: bool = False
) -> Encoding:
    """Goes by a byte order mark, then `declared`, then UTF-8, then `fallback`, or guesses."""
    if marked := _UTF16_MARKS.get(data[:2]):
        return Encoding(marked)
    if data.startswith(codecs.BOM_UTF8):
        declared = fallback = None
    if named := _informative(declared):
        return Encoding(named)
    if data.isascii():
        return Encoding(_JIS if _JIS_ESCAPE in data else UTF8)
    text = data.decode(UTF8, "replace")
    strays = text.count("\ufffd") - data.count("\ufffd".encode())
    if strays * 2 < len(text) - len(text.encode("ascii", "ignore")):
        return Encoding(UTF8, assumed=strays > 0)  # A pasted byte must not garble all the rest.
    named = _informative(fallback)
    return Encoding(named) if named else _guess(sample(data)[:SAMPLE_BYTES], in_mail)


def web_name(label: str) -> str | None:
    """The encoding that browsers take a label for, if Python can read it."""
    found = webencodings.lookup(valid(label))
    return found.name if found and found.name not in ("replacement", "x-user-defined") else None


def sample(data: bytes) -> bytes:
    """The bytes without their long runs of ASCII, which would make any text look Western."""
    return _LONG_ASCII.sub(lambda run: run[0][:60] + run[0][-60:], data)


def _informative(label: str | None) -> str | None:
    """Programs write `us-ascii` or `utf-8` whatever the bytes are, so those labels say nothing."""
    name = web_name(label) if label and "ascii" not in label.lower() else None
    return None if name == UTF8 else name


def _guess(data: bytes, in_mail: bool) -> Encoding:
    import chardet

    era = chardet.EncodingEra
    label = chardet.detect(
        data,
        encoding_era=era.MODERN_WEB | era.LEGACY_ISO if in_mail else era.MODERN_WEB,
        prefer_superset=True,
        exclude_encodings=_RARE + (["cp1250", "iso8859-2"] if _PRICE.search(data) else []),
    )["encoding"]
    if not (name := web_name(_WEB_NAMES.get(label or "", label or ""))):
        return Encoding(UTF8)  # It is not text.
    examples = _WORDS_AROUND.findall(Encoding(name).decode(data))[:2]
    return Encoding(name, assumed=True, example=" … ".join(map(one_line, examples)))


def _read_jis_extension(error: UnicodeError) -> tuple[str, int]:
    """Japanese mail uses Windows' additions to JIS, such as ① and 髙. Only cp932 knows them."""
    assert isinstance(error, UnicodeDecodeError)
    pair = [(byte & 0x7F) - 0x21 for byte in error.object[error.start : error.start + 2]]
    if len(pair) < 2 or not all(0 <= each < 94 for each in pair):
        return "\ufffd", error.end
    lead, trail = divmod(pair[0] * 94 + pair[1], 188)  # The same character's place in Shift JIS.
    shifted = bytes([lead + (0x81 if lead < 31 else 0xC1), trail + (0x40 if trail < 63 else 0x41)])
    return shifted.decode("cp932", "replace")[0], error.start + 2


codecs.register_error("jis-extensions", _read_jis_extension)
