"""What the CLI and the console both say about a replay, and about a tuning."""

from collections.abc import Iterator

from engine.authoring.results import Basis, Grade, Preference, ReplayResult, ReplaySummary, Side
from engine.authoring.tuning import waiting
from engine.authoring.tuning.tuner import Tuning
from engine.domain.tuning import HeldOutScore, TunedEdit
from engine.models.search.live import KEYWORDS
from engine.text import plural
from vocion_tui.console.text import dollars

NOISE = "within the noise"
BY_KEYWORDS = "With no search model, meaning is only guessed from keywords and courtesies."
HELD_OUT = ("verdict", "distance", "in meaning", "was", "ticket")
SIDES = ("model", "better on", "distance", "in meaning", "flags", "cost a ticket", "time a ticket")

_BASES = {
    Basis.RISK: "It raises a new kind of flag, or gives no reply.",
    Basis.REASON: "Graded by the reason for the rejection.",
    Basis.MEANING: "Graded by what it says.",
    Basis.WORDS: "It says much the same, so it is graded by its wording.",
}
_CHOICES = {
    Preference.NEW: "prefers the new draft",
    Preference.OLD: "prefers the old draft",
    Preference.TIE: "prefers neither",
    Preference.FAILED: "gave no usable answer",
}


def why(result: ReplayResult) -> str:
    said = [_BASES.get(result.basis, "")] if result.basis else []
    if judgement := result.judgement:
        said.append(f"The judge {_CHOICES[judgement.prefers]}: {judgement.reason}")
    return " ".join(filter(None, said))


def side_cells(side: Side) -> tuple[str, ...]:
    distances = [f"{each:,}" for each in side.distance] if side.distance else ["", ""]
    spent = ("cached", "cached")
    if side.seconds is not None:
        spent = dollars(side.cost), f"{side.seconds:.1f}s"
    return side.models, f"{side.better:,}", *distances, f"{side.flags:,}", *spent


def remarks(summary: ReplaySummary) -> Iterator[str]:
    if summary.sides and summary.overall.within_noise is not None:
        verdict = NOISE if summary.overall.within_noise else "beyond the noise"
        yield f"The difference in quality is {verdict}."
    if judged := summary.judged:
        counts = (f"{said} on {judged[each]:,}" for each, said in _CHOICES.items() if judged[each])
        yield f"The judge {', '.join(counts)}."
    is_measured = summary.overall.grades[Grade.UNCHANGED] < summary.overall.tickets
    if summary.measured_by == KEYWORDS and is_measured:
        yield BY_KEYWORDS


def spent(tuning: Tuning) -> str:
    return f"{tuning.drafts:,} of {tuning.budget:,} drafts, {dollars(tuning.cost)}"


def held_out_cells(score: HeldOutScore) -> tuple[str, ...]:
    pairs = zip(score.before, score.after, strict=True) if score.before and score.after else ()
    distances = [f"{before} → {after}" for before, after in pairs] or ["", ""]
    return score.grade, *distances, score.outcome, score.ticket_id


def evidence(edit: TunedEdit) -> Iterator[str]:
    found = waiting.tally(edit)
    counts = ", ".join(f"{found.grades[each]} {each}" for each in Grade if found.grades[each])
    yield f"On {found.tickets} held-out tickets: {counts}. That is beyond the noise."
    if found.before and found.after and found.before.words:
        change = found.after.words / found.before.words - 1
        yield f"{found.distances.capitalize()} ({change:+.0%} in words)."
    evals = f"{plural(edit.evals, 'eval case')}, of which none failed" if edit.evals else "no evals"
    yield f"No new flag, on {edit.model}. The skill has {evals}."
    if edit.measured_by == KEYWORDS:
        yield BY_KEYWORDS
