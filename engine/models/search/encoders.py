"""Two ways to turn texts into vectors: by their meaning, and by their words alone."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from os import cpu_count
from pathlib import Path
from typing import Protocol, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.language.words import telling
from engine.models.search.files import POOLING, TOKENIZER
from engine.text import digest, valid

# One row for each text. A row has length 1, so a dot product is a similarity, which is at most 1.
Vectors: TypeAlias = NDArray[np.float32]

MAX_TOKENS = 256
MAX_CHARS = 2_000  # More than those tokens can hold.
THREADS = min(4, cpu_count() or 1)
WORD_DIMENSIONS = 4_096
PAIR_WEIGHT = 0.5  # Of two neighbouring words, against one word.
TRANSLATION = "Where is the book?", "¿Dónde está el libro?"  # Alike to a multilingual model.


class Encoder(Protocol):
    by_meaning: bool
    is_multilingual: bool

    def encode(self, texts: Sequence[str]) -> Vectors:
        """It keeps the processor busy, so call it in a thread."""


class MeaningEncoder:
    """A sentence-embedding model in ONNX form."""

    by_meaning = True

    def __init__(self, folder: Path, weights: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.id = digest(str(weights), weights.stat().st_size)[:8]  # Stored beside its vectors.
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.no_padding()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        options.add_session_config_entry("session.disable_prepacking", "1")  # It saves 7 MB.
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}
        pooling = folder / POOLING
        settings = json.loads(pooling.read_bytes()) if pooling.exists() else {}
        self._uses_first_token = bool(settings.get("pooling_mode_cls_token"))
        english, translated = unit(np.array([self._encode_one(each) for each in TRANSLATION]))
        self.dimensions, self.is_multilingual = len(english), bool(english @ translated > 0.5)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Each text runs alone: a batch would be padded, and would change a quantised result."""
        if len(texts) < THREADS:
            rows = [self._encode_one(text) for text in texts]
        else:
            with ThreadPoolExecutor(THREADS) as pool:
                rows = list(pool.map(self._encode_one, texts))
        return unit(np.array(rows, np.float32).reshape(len(texts), self.dimensions))

    def _encode_one(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(valid(text[:MAX_CHARS])).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        tokens: Vectors = self._session.run(None, {n: given[n] for n in self._inputs})[0][0]
        return np.asarray(tokens[0] if self._uses_first_token else tokens.mean(axis=0))


class WordEncoder:
    """Weighted words, for when there is no model. A word that is rare in `corpus` counts most."""

    by_meaning = is_multilingual = False

    def __init__(self, corpus: Iterable[str]) -> None:
        texts = [set(weighted_terms(text)) for text in corpus]
        self._size, self._counts = len(texts), Counter(term for text in texts for term in text)

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows = np.zeros((len(texts), WORD_DIMENSIONS), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for term, weight in weighted_terms(text).items():
                column, sign = column_of(term, WORD_DIMENSIONS)
                rarity = 1 + math.log((1 + self._size) / (1 + self._counts[term]))
                row[column] += weight * rarity * sign
        return unit(rows)


def unit(rows: Vectors) -> Vectors:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.maximum(lengths, 1e-9), np.float32)


def pack(rows: Vectors) -> list[bytes]:
    """One byte for each number, which keeps a vector's direction but not its length."""
    peaks = np.abs(rows).max(axis=1, keepdims=True, initial=1e-9)
    return [row.tobytes() for row in np.rint(rows / peaks * 127).astype(np.int8)]


def unpack(data: bytes | bytearray, dimensions: int) -> NDArray[np.int8]:
    return np.frombuffer(data, np.int8).reshape(-1, dimensions)


def weighted_terms(text: str) -> dict[str, float]:
    stems = telling(text[:MAX_CHARS])
    return dict.fromkeys(stems, 1.0) | {f"{a} {b}": PAIR_WEIGHT for a, b in pairwise(stems)}


def column_of(term: str, dimensions: int) -> tuple[int, int]:
    """A term's column and sign. The sign makes two terms in one column cancel out on average."""
    code = crc32(valid(term).encode())
    return code % dimensions, 1 if code >> 31 else -1
