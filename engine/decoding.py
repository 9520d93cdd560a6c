"""Bytes become text here, whether they come from a file, a mail or a web page."""

import codecs
import re
from dataclasses import dataclass, replace
from itertools import islice

import webencodings

from engine.domain.problem import Problem
from engine.text import one_line, valid

UTF8 = "utf-8"
SAMPLE_BYTES = 200_000  # As much as chardet reads.

_WESTERN = "windows-1252"
_CENTRAL = "windows-1250"
_JIS = "iso-2022-jp"
_JIS_ESCAPE = b"\x1b$B"
_CONTEXT = 60  # The ASCII bytes that a sample keeps on each side of any other byte.
_LONG_ASCII = re.compile(rb"(?<![\0-\x7f])[\0-\x7f]{%d,}" % (2 * _CONTEXT))
_WORDS_AROUND = re.compile(r"(?<!\w)[^,;\t]{0,20}[^\0-\x7f][^,;\t]{0,20}\w{0,12}|[^\0-\x7f].{0,20}")
_LETTER = rb"[A-Za-z\x80-\x90\x98-\xff]"  # Windows' quotes and dashes lie in the gap.
# A £ or ¥ that is part of no word, and is no initial. Other code pages have Ł and Ą there.
_CURRENCY = re.compile(rb"(?<!%b)[\xa3\xa5](?!%b|(?<!\d.)\.(?!\d))" % (_LETTER, _LETTER))
# The bytes that are one letter in Western Europe and another in Central Europe.
_DECIDING = re.compile(
    rb"[\x8c\x8d\x8f\x9c\x9d\x9f\xa3\xa5\xaa\xaf\xb3\xb9\xba\xbc\xbe\xbf\xc3\xc5\xc6\xc8\xca\xcc"
    rb"\xcf-\xd2\xd5\xd8\xd9\xdb\xde\xe0\xe3\xe5\xe6\xe8\xea\xec\xef-\xf2\xf5\xf8\xf9\xfb\xfe]"
)
# A sign inside a word, or a lone letter of another script at the end of one.
_SPOILED = re.compile(
    r"[a-zA-Z]{3}[³¹¿¾¼¯]|[a-zA-Z][³¹¿¾¼¯£¥][a-z]|[£¥¯¶¦][a-zó]{2}|[a-z][±¶](?!\d)"
    r"|[a-zA-Z][\u0370-\u06ff]\b"
)
_UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
# The names that chardet gives and browsers do not know.
_WEB_NAMES = {"CP874": "windows-874", "CP932": "shift_jis", "CP949": "euc-kr"}
# These Python codecs read more than the ones that webencodings chooses.
_WIDER_CODECS = {"gbk": "gb18030", _JIS: "iso2022_jp_ext"}


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str  # As browsers name it.
    assumed: str = ""  # The encoding that was guessed, for all of the text or for its stray bytes.
    example: str = ""  # Some words that depend on the guess.

    @property
    def codec(self) -> str:
        """Python's name for it."""
        found = webencodings.lookup(self.name) or webencodings.UTF8
        return _WIDER_CODECS.get(self.name, found.codec_info.name)

    def errors(self, otherwise: str) -> str:
        """The name of the handler for bytes that the codec cannot read."""
        if self.name in (_JIS, "euc-jp"):
            return "jis-extensions"
        return "stray-western" if self.name == UTF8 and self.assumed else otherwise

    def decode(self, data: bytes, errors: str = "replace") -> str:
        return valid(data.decode(self.codec, self.errors(errors))).removeprefix("\ufeff")

    def warnings(self, file: str, cure: str = "save it as UTF-8") -> list[Problem]:
        """Says what was assumed, if anything was."""
        message = (
            f"the text is not UTF-8, so {self.assumed} was assumed, as in `{self.example}`."
            f" If that reads wrong, {cure}."
        )
        return [Problem("warning", file, 1, message)] if self.assumed else []


def decode(data: bytes, declared: str | None = None, *, fallback: str | None = None) -> str:
    """The text, without a byte order mark. It never fails: an unreadable byte becomes U+FFFD."""
    return detect(data, declared, fallback=fallback).decode(data)


def detect(data: bytes, declared: str | None = None, *, fallback: str | None = None) -> Encoding:
    """Goes by a byte order mark, then `declared`, then valid UTF-8, then `fallback`, or guesses."""
    if marked := _UTF16_MARKS.get(data[:2]):
        return Encoding(marked)
    if data.startswith(codecs.BOM_UTF8):
        declared = fallback = None
    if named := _informative(declared):
        return Encoding(named)
    if data.isascii():
        return Encoding(_JIS if _JIS_ESCAPE in data else UTF8)
    try:
        data.decode(UTF8)
    except UnicodeDecodeError:
        named = _informative(fallback)
        return Encoding(named) if named else _guess(sample(data)[:SAMPLE_BYTES])
    return Encoding(UTF8)


def web_name(label: str) -> str | None:
    """The encoding that browsers take a label for, if Python can read it."""
    found = webencodings.lookup(valid(label))
    return found.name if found and found.name not in ("replacement", "x-user-defined") else None


def sample(data: bytes) -> bytes:
    """The bytes without their long runs of ASCII, which would make any text look Western."""
    return _LONG_ASCII.sub(lambda run: run[0][:_CONTEXT] + run[0][-_CONTEXT:], data)


def _informative(label: str | None) -> str | None:
    """Programs write `us-ascii` or `utf-8` whatever the bytes are, so those labels say nothing."""
    name = web_name(label) if label and "ascii" not in label.lower() else None
    return None if name == UTF8 else name


def _guess(data: bytes) -> Encoding:
    readable = data.decode(UTF8, "ignore")
    stray_bytes = len(data) - len(readable.encode())
    if sum(not character.isascii() for character in readable) >= stray_bytes:
        # One pasted byte must not garble all the rest of a UTF-8 text.
        guess = Encoding(UTF8, assumed=_WESTERN)
    else:
        import chardet

        era = chardet.EncodingEra.MODERN_WEB
        label = chardet.detect(data, encoding_era=era, prefer_superset=True)["encoding"] or ""
        name = web_name(_WEB_NAMES.get(label, label))
        if name is None:  # It is not text.
            return Encoding(UTF8)
        name = _plausible(data, name)
        guess = Encoding(name, assumed=name)
    return replace(guess, example=_example(data, guess))


def _example(data: bytes, guess: Encoding) -> str:
    """The first words that depend on the guess, and the first that a wrong one would spoil."""
    lines = [each for each in data.splitlines() if each.decode(UTF8, "ignore").encode() != each]
    found = [
        words for line in lines or [data] for words in _WORDS_AROUND.findall(guess.decode(line))
    ]
    deciding = (each for each in found if _DECIDING.search(each.encode(guess.codec, "ignore")))
    return " … ".join(map(one_line, dict.fromkeys([*found[:1], *islice(deciding, 1)])))


def _plausible(data: bytes, name: str) -> str:
    """chardet weighs letters, so it can take Paweł for Pawe³, or £20 for Ł20."""
    rest, signs = _CURRENCY.subn(b"", data)
    if signs and Encoding(name).decode(rest) == Encoding(_WESTERN).decode(rest):
        name = _WESTERN
    spoiled = {
        each: len(_SPOILED.findall(Encoding(each).decode(data)))
        for each in (name, _WESTERN, _CENTRAL, "iso-8859-2")
    }
    return min(spoiled, key=spoiled.__getitem__) if name.startswith("windows-125") else name


def _read_as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(_WESTERN, "replace"), error.end


def _read_jis_extension(error: UnicodeError) -> tuple[str, int]:
    """Japanese mail uses Windows' additions to JIS, such as ① and 髙. Only cp932 knows them."""
    assert isinstance(error, UnicodeDecodeError)
    pair = [(byte & 0x7F) - 0x21 for byte in error.object[error.start : error.start + 2]]
    if len(pair) < 2 or not all(0 <= each < 94 for each in pair):
        return "\ufffd", error.end
    lead, trail = divmod(pair[0] * 94 + pair[1], 188)  # The same character's place in Shift JIS.
    shifted = bytes([lead + (0x81 if lead < 31 else 0xC1), trail + (0x40 if trail < 63 else 0x41)])
    return shifted.decode("cp932", "replace")[0], error.start + 2


codecs.register_error("stray-western", _read_as_western)
codecs.register_error("jis-extensions", _read_jis_extension)
