"""Flags that stay with a text, because checking it again would not raise them.

The checks know little but English, and nothing of how an earlier draft was made.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.domain.flag import Flag, FlagKind
from engine.domain.run import Plan
from engine.flags import prose
from engine.language.words import telling

TRANSLATION, REDRAFT = "Before the translation: ", "Before the redraft: "

# These are about the ticket or the mail as it stands, and not about what the text says.
_NEVER = {
    FlagKind.LANGUAGE,
    FlagKind.RECIPIENT,
    FlagKind.INJECTION,
    FlagKind.HIDDEN,
    FlagKind.NOTE_IGNORED,
    FlagKind.OUTDATED_DRAFT,
    FlagKind.APPROVAL_EXPIRED,
}


def is_carried(flag: Flag) -> bool:
    return flag.note.startswith((TRANSLATION, REDRAFT))


def through_rewrite(
    shown: Iterable[Flag], plan: Plan, *, translates: bool, note: str
) -> list[Flag]:
    """The reviewer's own `note` settles a flag if it has a word of what was flagged."""
    said = set(telling(note))
    return [
        _marked(flag, TRANSLATION)
        for flag in shown
        if (is_carried(flag) or (translates and flag not in plan.flags))
        and flag.kind not in _NEVER
        and said.isdisjoint(telling(flag.text))
    ]


def through_redraft(shown: Iterable[Flag], old: Plan, new: Plan) -> list[Flag]:
    """The new plan's flags, with those of the old one that were shown with the text that stays."""
    kept = (flag for flag in shown if flag in old.flags and flag.kind not in _NEVER)
    own = [flag for flag in new.flags if not is_carried(flag)]
    return [*own, *(_marked(flag, REDRAFT) for flag in kept)]


def still_due(plan: Plan, draft: str, body: str, raised: Sequence[Flag]) -> list[Flag]:
    """Those of the plan's that still apply to this text, and that were not `raised` afresh."""
    flags = list(filter(is_carried, plan.flags))
    if not flags or not _is_kept(plan, draft, body):
        return []
    lost = Counter(flag.kind for flag in flags) - Counter(flag.kind for flag in raised)
    return [flag for flag in flags if flag.kind in lost]


def _is_kept(plan: Plan, draft: str, body: str) -> bool:
    """Nothing tells which sentence of a translation was flagged, so any one keeps the flags."""
    if not plan.rewrite:
        return body != draft
    if body in (plan.rewrite.text, draft):
        return body == plan.rewrite.text
    signature = set(prose.sentences(plan.signature))
    return bool(_statements(plan.rewrite.text) & _statements(body) - signature)


def _statements(text: str) -> set[str]:
    return {span.on_one_line(text) for span, is_frame in prose.reply_spans(text) if not is_frame}


def _marked(flag: Flag, when: str) -> Flag:
    return flag if is_carried(flag) else replace(flag, note=when + flag.note)
