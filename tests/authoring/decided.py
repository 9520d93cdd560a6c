"""A workspace with decided tickets, for the authoring tests."""

import asyncio

from engine.domain.review import Edit
from engine.service.lifecycle import open_engine
from tests.support import mail

OLD, NEW = "Thanks for getting in touch", "Thank you for writing to us"
AS_IT_IS = "", ""
QUESTIONS = [
    ("Charged twice", "I was charged twice for order {}. Can you check?"),
    ("Where is my order", "Where is my order #{}? It is a week late."),
    ("Password", "I forgot my password and cannot log in. My customer number is {}."),
    ("Sponsoring", "Would you sponsor our football team? We are club {}."),
]
NAMES = ["Dana", "Li", "Sam", "Noor", "Ines"]


def fill(vocion, count, *options, body=None):
    """Import made-up tickets, whose reviews are 1 to `count`."""
    folder = vocion.root.parent / "mail"
    folder.mkdir(exist_ok=True)
    for n in range(count):
        subject, text = QUESTIONS[n % len(QUESTIONS)]
        name = NAMES[n % len(NAMES)]
        headers = {"From": f"{name} Roe <c{n}@example.com>", "Message_ID": f"<{n}@example.com>"}
        headers["Date"] = f"Mon, 02 Nov 2026 10:{n:02}:00 +0000"
        text = mail((body or text).format(4800 + n), Subject=subject, **headers)
        (folder / f"{n:03}.eml").write_text(text, "utf-8")
    vocion(*options, "import", folder)


def approve(vocion, review_id, old="", new=""):
    decide_each(vocion, approved={review_id: (old, new)})


def decide_each(vocion, approved, rejected=None):
    """Approve reviews, each with one replacement in its text, and reject others with a reason."""

    async def on_one_engine():
        async with open_engine(vocion.root) as engine:
            for review_id, (old, new) in approved.items():
                shown = (await engine.reviews.item(review_id)).revisions[-1]
                assert old in shown.body
                edit = Edit({"body": shown.body.replace(old, new)}) if old else None
                await engine.reviews.approve(review_id, hash=shown.hash, edit=edit)
            for review_id, reason in (rejected or {}).items():
                await engine.reviews.reject(review_id, reason=reason)

    asyncio.run(on_one_engine())


def decide(vocion):
    """Four edited alike, one unedited, two rejected and one left waiting."""
    fill(vocion, 8)
    approved = dict.fromkeys((1, 2, 3, 4), (OLD, NEW)) | {5: AS_IT_IS}
    decide_each(vocion, approved, {6: "Too formal", 7: "far too formal."})
