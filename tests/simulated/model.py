"""A scripted model that follows a skill's instructions, and proposes new ones from examples.

    fake_model.script = ScriptedModel()

It knows nothing of any reviewer. It understands the few kinds of instruction below, whatever words
they quote. Like a real model it is fickle: its wording depends on its whole prompt, it sometimes
overlooks an instruction, and it proposes a rule for a change that it has seen only once.
"""

import random
import re
from collections import Counter
from difflib import SequenceMatcher

OVERLOOKS = 0.05  # How often it ignores an instruction.
APOLOGISE = "Start by apologising."
APOLOGIES = ("I am sorry about this.", "Sorry for the trouble.", "Please accept our apologies.")
LEADS = ("", "", "", "", "Right. ", "So. ")
OFFER, SIGN_OFF = "If anything is unclear, just reply to this message.", "Best regards,"
UNKNOWN = "I need to look into this."


class ScriptedModel:
    def __init__(self, also=()):
        """It proposes the instructions in `also` first, as a model with ideas of its own."""
        self.also = list(also)
        self.drafts, self.proposer_saw = 0, []

    def __call__(self, asked):
        data = dict(re.findall(r'<data name="(.*?)">\n(.*?)\n</data>', asked.prompt, re.S))
        wanted = (asked.schema or {}).get("properties", {})
        instructions = asked.body["messages"][0]["content"]
        if "edits" in wanted:
            self.proposer_saw.append(asked.prompt)
            new = [
                each for each in [*self.also, *habits(data)] if each not in instructions_in(data)
            ]
            return {"edits": [{"habit": "", "replaces": "", "instruction": e} for e in new[:5]]}
        if "outcome" in wanted and re.fullmatch(r"Thanks[^?]*", data["message"]):
            return {"operations": [], "outcome": "no_reply", "reason": "It only thanks us."}
        if wanted:
            return None
        if "Summarise the ticket" in instructions:
            return f"Request: {data['message']}"
        self.drafts += 1
        return draft(instructions, data, random.Random(asked.prompt))


def instructions_in(data):
    return data["skill"] + data.get("tried", "")


def draft(instructions, data, dice):
    def told(pattern):
        return [each for each in re.findall(pattern, instructions) if dice.random() > OVERLOOKS]

    request = data.get("summary") or data.get("message", "")
    order = "".join(f" about order {n}" for n in re.findall(r"order #?(\d+)", request)[:1])
    opening = [f"Thanks for getting in touch{order}."]
    opening = [dice.choice(APOLOGIES) for _ in told(r"(?i)start by apologi[sz]ing")] + opening
    ending = [OFFER, *told(r"End with “(.+?)”")]
    greeting = f"Hi {(data.get('name') or 'there').split()[0]},"
    answer = dice.choice(LEADS) + best_passage(request, data)
    text = "\n\n".join([greeting, " ".join(opening), answer, " ".join(ending), SIGN_OFF])
    for new, old in told(r"Write “(.+?)” instead of “(.+?)”"):
        text = text.replace(old, new)
    for unwanted in told(r"Leave out “(.+?)”"):
        text = text.replace(unwanted, "")
    return tidy(text)


def best_passage(request, data):
    def shared(passage):
        return len(long_words(request) & long_words(passage.partition("\n")[0]))

    passages = [text for name, text in data.items() if name.startswith("passage")]
    best = max(passages, key=shared, default="")
    return best.strip().rpartition("\n")[2] if shared(best) else UNKNOWN


def long_words(text):
    return set(re.findall(r"[a-z]{5,}", text.lower()))


def tidy(text):
    return "\n\n".join(filter(None, (" ".join(each.split()) for each in text.split("\n\n"))))


def habits(data):
    """An instruction for each change in the examples, the commonest first."""
    seen = Counter()
    for name, example in data.items():
        if name.startswith("example"):
            if re.search(r"Rejected because:\n.*(?:apolog|sorry)", example):
                seen[APOLOGISE] += 1
            if pair := re.search(r"Draft:\n(.*)\n\nSent:\n(.*)", example, re.S):
                seen.update(list(dict.fromkeys(changes(*map(sentences, pair.groups())))))
    return [instruction for instruction, _ in seen.most_common()]


def sentences(text):
    return [each for each in re.split(r"(?<=[.!?])\s+|\n+", text) if each]


def changes(old, new):
    removed, added = [s for s in old if s not in new], [s for s in new if s not in old]
    for sentence in added:
        alike = max(removed, key=lambda each: likeness(each, sentence), default="")
        if re.search(r"(?i)sorry|apolog", sentence):
            if not re.search(r"(?i)sorry|apolog", " ".join(old)):
                yield APOLOGISE
        elif likeness(alike, sentence) >= 0.4:
            removed.remove(alike)
            yield rewording(alike.split(), sentence.split())
        else:
            yield f"End with “{sentence}”"
    yield from (f"Leave out “{each}”" for each in removed if each not in APOLOGIES)


def likeness(one, other):
    """Two short lines that end in a comma are both greetings, or both sign-offs."""
    words = SequenceMatcher(None, one.split(), other.split()).ratio()
    return max(words, 0.4 * (one.endswith(",") and other.endswith(",")))


def rewording(old, new):
    """Without the words at the end that both share, which may be one ticket's."""
    while old[1:] and new[1:] and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return f"Write “{' '.join(new).rstrip('.')}” instead of “{' '.join(old).rstrip('.')}”."
