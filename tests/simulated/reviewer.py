"""A simulated reviewer with hidden habits, and a history of made-up tickets that they decided.

fake_model.script = ScriptedModel()
vocion("connect", "model", MODEL)
review(vocion, Reviewer(HABITS["warm"]), 30)
vocion("tune", "--yes")
"""

import asyncio
import json
import random

from engine.domain.review import Edit
from engine.service.lifecycle import open_engine
from tests.simulated.model import OFFER, SIGN_OFF, tidy

FORGETS = 0.1  # How often a habit is not applied.
ASIDES = 0.15  # How often a reply gets a remark that has nothing to do with any habit.
REJECTS = 0.1  # How often a draft with no apology is rejected by a reviewer who wants one.

QUESTIONS = (
    ("Charged twice", "I was charged twice for order {}. Can you check?"),
    ("Late parcel", "Where is my order {}? The parcel is late."),
    ("Password", "I forgot my password, and my customer number is {}."),
    ("Invoice", "I need an invoice for order {}."),
    ("Cancel", "Can I still cancel order {}?"),
    ("Exchange", "I want to exchange order {} for another size."),
)
FIRST_NAMES = "Ada Bram Cleo Dev Esme Femi Gus Hana Ivo Juno Kofi Lena Milo Nia Otto Pia".split()  # noqa: SIM905
SURNAMES = "Roe Vance Okoro Lind Marsh Tanaka Quill".split()  # noqa: SIM905
REMARKS = (
    "It is raining here.",
    "Our office dog says hello.",
    "Mondays are busy for us.",
    "The new catalogue is out.",
    "I was at lunch.",
    "Good question, by the way.",
)


def apologise(text, dice):
    words = "So sorry!", "My apologies for the bother.", "Sorry about that.", "We do apologise."
    if "orry" in text or "polog" in text:
        return text
    return text.replace("\n\n", f"\n\n{dice.choice(words)} ", 1)


def swap(old, *new):
    return lambda text, dice: text.replace(old, dice.choice(new))


def close_with(*sentences):
    def habit(text, dice):
        if (sentence := dice.choice(sentences)) in text:
            return text
        above, _, closing = text.rpartition("\n\n")
        return f"{above} {sentence}\n\n{closing}"

    return habit


def sometimes(share, habit):
    return lambda text, dice: habit(text, dice) if dice.random() < share else text


THANKS = "Thanks for getting in touch"
HABITS = {
    "warm": [apologise, swap(OFFER, ""), swap(SIGN_OFF, "Cheers,")],
    "formal": [swap("Hi ", "Dear "), swap(THANKS, "Thanks for your enquiry"), swap(OFFER, "")],
    "chatty": [
        close_with("Have a lovely week!"),
        swap("Hi ", "Hey "),
        swap(SIGN_OFF, "Take care,"),
    ],
    "one habit": [swap(OFFER, "")],
}
# No instruction can foresee these: whatever one reply gains by it, others lose.
NOISE = {
    "asides": [close_with(*REMARKS)],
    "whims": [
        sometimes(0.3, apologise),
        sometimes(0.3, swap(OFFER, "")),
        sometimes(0.5, swap(SIGN_OFF, "Cheers,", "Yours,", "Warmly,", "Take care,")),
        sometimes(0.5, swap("Hi ", "Dear ", "Hey ", "Hello ")),
        sometimes(0.5, close_with(*REMARKS)),
    ],
}


class Reviewer:
    def __init__(self, habits, seed=0):
        self.habits, self.dice = habits, random.Random(seed)

    def edit(self, text):
        for habit in self.habits:
            text = sometimes(1 - FORGETS, habit)(text, self.dice)
        return tidy_body(sometimes(ASIDES, close_with(*REMARKS))(text, self.dice))

    def objection(self, text):
        lacks = apologise in self.habits and apologise(text, self.dice) != text
        return "It didn't apologise" if lacks and self.dice.random() < REJECTS else ""


def tidy_body(text):
    """The signature keeps its lines."""
    above, _, closing = text.rpartition("\n\n")
    return f"{tidy(above)}\n\n{closing}"


def tickets(vocion, count, dice):
    """Made-up rows for an import, each from a new customer."""
    first = len(vocion.json("tickets", "list"))
    for n in range(first, first + count):
        subject, body = dice.choice(QUESTIONS)
        name = f"{FIRST_NAMES[n % len(FIRST_NAMES)]} {SURNAMES[n % len(SURNAMES)]}"
        row = {"id": f"S-{dice.randrange(10**6)}", "name": name, "email": f"s{n}@example.com"}
        yield row | {"subject": subject, "body": body.format(70_000 + n)}


def import_rows(vocion, rows):
    file = vocion.root.parent / "simulated.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)), "utf-8")
    vocion("import", file)


def sent_history(vocion, count=24):
    """Import replies that all begin with an apology. It is the quickest history to tune on."""
    dice = random.Random(0)
    reply = f"Hi {{}},\n\n{THANKS}.\n\n{OFFER}\n\n{SIGN_OFF}\nAcme Support"
    rows = list(tickets(vocion, count, dice))
    for row in rows:
        row["reply"] = apologise(reply.format(row["name"].split()[0]), dice)
    import_rows(vocion, rows)


def review(vocion, reviewer, count):
    """Have new tickets drafted, and decide them. Other waiting reviews are left alone."""
    rows = list(tickets(vocion, count, reviewer.dice))
    import_rows(vocion, rows)
    waiting = {each["ticketId"]: each["id"] for each in vocion.json("reviews", "list")}

    async def decide():
        async with open_engine(vocion.root) as engine:
            for review_id in (waiting[row["id"]] for row in rows):
                shown = (await engine.reviews.item(review_id)).revisions[-1]
                if reason := reviewer.objection(shown.body):
                    await engine.reviews.reject(review_id, reason=reason)
                    continue
                body = reviewer.edit(shown.body)
                edit = Edit({"body": body}) if body != shown.body else None
                await engine.reviews.approve(review_id, hash=shown.hash, edit=edit)

    asyncio.run(decide())
