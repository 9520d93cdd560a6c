"""Which answer a question asks for, judged by the questions that each answer has fitted."""

from collections.abc import Sequence

import numpy as np

from engine.domain.answer import Example, Match
from engine.knowledge import trouble
from engine.knowledge.ranking import MULTILINGUAL_MARGIN
from engine.models.search.encoders import Encoder, Vectors

SHARPNESS = 2.0
RIDGE = 0.1
SURE = 0.9  # For the nearest example's similarity plus the lead over the next answer.
NEAR_BY_MEANING, NEAR_BY_WORDS = 0.45, 0.55  # The least similarity that can be sure.
MANY_ANSWERS = 12  # With fewer there is less to lead over, so a lead counts for less.
CROWDED = 0.65  # How near another answer's examples usually are where `SURE` is just enough.
CROWDING_WEIGHT = 0.4
TROUBLE_MARGIN, TROUBLE_WEIGHT = 0.02, 3  # For reporting more trouble than any example does.


class Matcher:
    """Kernel ridge regression from a question's vector to a score for each answer."""

    def __init__(
        self, encoder: Encoder, examples: Sequence[Example], vectors: Vectors | None = None
    ) -> None:
        """It needs at least one example. `vectors` spares it encoding their questions again."""
        self.encoder = encoder
        self._known = encoder.encode([e.question for e in examples]) if vectors is None else vectors
        self._answers = sorted({each.answer for each in examples})
        is_of = np.array([each.answer for each in examples])[:, None] == np.array(self._answers)
        fits = np.array([each.fits for each in examples])[:, None]
        self._fitting, self._refused = is_of & fits, is_of & ~fits
        similarities = self._known @ self._known.T
        self._near = NEAR_BY_MEANING if encoder.by_meaning else NEAR_BY_WORDS
        self._sure = SURE - (self._elbow_room(similarities, is_of) if encoder.by_meaning else 0)
        self._sure += MULTILINGUAL_MARGIN if encoder.is_multilingual else 0
        self._trouble = trouble.direction(encoder) if encoder.by_meaning else 0 * self._known[0]
        self._most_trouble = np.where(self._fitting, self._known @ self._trouble[:, None], -1).max(
            0
        )
        kernel = _kernel(similarities)
        kernel[np.diag_indices_from(kernel)] += RIDGE
        self._weights = np.linalg.solve(kernel, self._fitting.astype(np.float32))

    def match(self, questions: Sequence[str]) -> list[Match]:
        """The likeliest answer to each."""
        return [self.judge(vector)[0] for vector in self.encoder.encode(questions)]

    def judge(self, question: Vectors) -> list[Match]:
        """Every answer for one question's vector, the likeliest first. Only that can be sure."""
        similarities = self._known @ question
        scores = _kernel(similarities) @ self._weights
        nearest = (similarities[:, None] * self._fitting).max(axis=0)
        best, *others = np.argsort(-scores, kind="stable")
        lead = scores[best] - max(0, scores[others[0]] if others else 0)
        lead *= min(1, 0.5 + 0.5 * len(self._answers) / MANY_ANSWERS)
        refused = (similarities * self._refused[:, best]).max()
        unusual = max(0, question @ self._trouble - self._most_trouble[best] - TROUBLE_MARGIN)
        needed = max(self._near, self._sure - lead + TROUBLE_WEIGHT * unusual)
        is_sure = nearest[best] >= needed and refused < nearest[best] - 0.01
        return [
            Match(self._answers[each], float(nearest[each]), bool(is_sure and each == best))
            for each in (best, *others)
        ]

    def _elbow_room(self, similarities: Vectors, is_of: np.ndarray) -> float:
        """How much less proof will do because this business's questions are easy to tell apart.

        To the other answers, each example is a question that they do not cover. So it shows how
        near such a question comes.
        """
        answer = is_of.argmax(axis=1)
        crowding = (similarities * (answer[:, None] != answer)).max(axis=1).mean()
        trust = min(1, (len(self._answers) - 1) / MANY_ANSWERS)
        return float(CROWDING_WEIGHT * trust * (CROWDED - crowding))


def _kernel(similarities: Vectors) -> Vectors:
    return np.asarray(np.exp(SHARPNESS * (similarities - 1)), np.float32)
