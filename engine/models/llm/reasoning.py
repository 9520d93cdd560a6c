"""Separating an answer from the reasoning that some models write into the same text."""

import re
from dataclasses import dataclass

TAG = r"(?i:(?:seed:|mm:)?think|thinking|thoughts?|reasoning|scratchpad)"
OPENS = rf"""<{TAG}> | \[THINK\] | ◁think▷ | <\|(?:START_THINKING|begin_of_thought)\|>
    | (?:<\|start\|>assistant)?<\|channel\|>analysis | <\|channel>thought"""
CLOSES = rf"""</{TAG}\ ?> | (?i:\[/THINK\]) | ◁/think▷ | <\|(?:END_THINKING|end_of_thought)\|>
    | <\|channel\|>final(?:\s*<\|constrain\|>\w+)?<\|message\|> | assistantfinal | <channel\|>
    | \[BEGIN\ FINAL\ RESPONSE\]"""
# Code and quotations come first, so that a marker inside one is passed over.
MARKER = re.compile(
    rf"""```.*?``` | `[^`\n]+`(?!\w) | (?<![\w.!?])["'“‘«](?:{OPENS}|{CLOSES})[.,]?["'”’»]
    | (?P<opens>{OPENS}) | (?P<closes>{CLOSES})""",
    re.VERBOSE | re.DOTALL,
)
# Some models mark out the answer as well as the reasoning.
ANSWER_MARKS = re.compile(
    r"""\A\s*<(?:answer|response|\|START_RESPONSE\||\|begin_of_solution\|)>
    | (?:<(?:/answer|/response|\|(?:END_RESPONSE|end_of_solution|return|end)\|)>\s*
         | \[END\ FINAL\ RESPONSE\]\s*)+\Z""",
    re.VERBOSE,
)
SENTENCE_GOES_ON = re.compile(r" [a-z]|[.,;:?!)]")
MAY_BECOME_A_MARKER = re.compile(r"[<\[◁]\S{0,30} ?\Z")


@dataclass(frozen=True, slots=True)
class Separated:
    answer: str
    closed: bool  # A marker has ended some reasoning.
    unannounced: bool  # Some reasoning had no opening marker.
    unfinished: bool  # The text ends inside reasoning.


def separate(text: str, prompt: str) -> Separated:
    """A chat template may put the opening marker in the prompt, so a closing one is enough."""
    answer, position, mentioned_until = "", 0, 0
    inside = closed = unannounced = False
    # Reasoning may leave a code block open, which would hide the marker that ends it.
    searched = text.replace("```", "~~~") if text.count("```") % 2 else text
    for marker in MARKER.finditer(searched):
        if not marker.lastgroup or marker.start() < mentioned_until:
            continue
        if _is_mentioned(marker, prompt, inside):
            if marker["opens"]:  # Its closing marker, on the same line, is part of the example.
                mentioned_until = f"{text}\n".index("\n", marker.end())
            continue
        if marker["opens"]:
            answer += "" if inside else text[position : marker.start()]
        elif not inside:
            answer, unannounced = "", True
        inside, position = bool(marker["opens"]), marker.end()
        closed = closed or not inside
    answer += "" if inside else text[position:]
    answer = ANSWER_MARKS.sub("", answer) if closed else answer
    return Separated(answer.lstrip(), closed, unannounced, unfinished=inside)


def safe_to_show(so_far: str, prompt: str, *, may_be_unannounced: bool) -> str:
    """The part of a growing text that is known to belong to the answer."""
    if so_far.count("```") % 2:  # Markers in a code block count as text only once it has closed.
        so_far = so_far.rpartition("```")[0]
    parts = separate(MAY_BECOME_A_MARKER.sub("", so_far), prompt)
    return "" if may_be_unannounced and not parts.closed else parts.answer.rstrip("`")


def _is_mentioned(marker: re.Match[str], prompt: str, inside: bool) -> bool:
    """Whether the marker is a word of a sentence, as in "remove the </think> tag"."""
    text = marker.string
    before = text[text.rfind("\n", 0, marker.start()) + 1 : marker.start()]
    if not (before.strip() and before.endswith((" ", "("))):
        return False
    if before.rstrip().endswith((".", "!", "?")):
        is_closed = any(later["closes"] for later in MARKER.finditer(text, marker.end()))
        if marker["closes"] or (is_closed and marker[0] not in prompt):
            return False
    return marker[0] in prompt or (not inside and bool(SENTENCE_GOES_ON.match(text, marker.end())))
