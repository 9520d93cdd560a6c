"""Which answer a question asks for, judged by the questions that each answer has fitted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.domain.answer import Example
from engine.models.search.encoders import Encoder, Vectors

SHARPNESS = 3.0
RIDGE = 0.1
SURE = 0.6


class Match(NamedTuple):
    answer: str
    is_sure: bool  # Whether `builtin` may write this answer into a reply.


class Matcher:
    """Kernel ridge regression from a question's vector to a score for each answer."""

    def __init__(
        self, encoder: Encoder, examples: Sequence[Example], vectors: Vectors | None = None
    ) -> None:
        """It needs at least one example. `vectors` spares it encoding their questions again."""
        self._encoder = encoder
        self._known = encoder.encode([e.question for e in examples]) if vectors is None else vectors
        self._answers = sorted({each.answer for each in examples})
        targets = np.array([[e.fits and e.answer == a for a in self._answers] for e in examples])
        kernel = self._kernel(self._known) + RIDGE * np.eye(len(examples), dtype=np.float32)
        self._weights = np.linalg.solve(kernel, targets.astype(np.float32))

    def match(self, questions: Sequence[str]) -> list[Match]:
        """The likeliest answer to each."""
        found = []
        for scores in self._kernel(self._encoder.encode(questions)) @ self._weights:
            best, second = [*np.sort(scores)[::-1], 0][:2]
            found.append(Match(self._answers[scores.argmax()], bool(2 * best - second >= SURE)))
        return found

    def _kernel(self, vectors: Vectors) -> Vectors:
        return np.asarray(np.exp(SHARPNESS * (vectors @ self._known.T - 1)), np.float32)
