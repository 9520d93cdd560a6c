"""Made-up mail with files, and the files in a mail that has left."""

from base64 import encodebytes
from io import BytesIO

from PIL import Image

from tests.sources import made_up
from tests.support import mail

INVOICE = made_up.pdf(made_up.text("Invoice for order #77120. The total is $48.20.", 100))
ANSWER = """---
answer: prices
attachments: {}
---

## Wholesale prices

Wholesale prices for shops start at twelve mugs. Our price list is attached.
"""
WHOLESALE = "What are your wholesale prices for shops?"


def picture(size=(40, 20), mode="RGB", colour="red"):
    Image.new(mode, size, colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


def part(name, content, kind="application/octet-stream"):
    """`name` is the header's parameter as it is written, or just the name."""
    named = name if name.startswith("filename") else f'filename="{name}"'
    head = f"Content-Type: {kind}\nContent-Disposition: attachment; {named}"
    return f"{head}\nContent-Transfer-Encoding: base64\n\n{encodebytes(content).decode()}"


def with_parts(*parts, body="Where is my order? It is a week late.", **headers):
    text = "".join(f"--b\n{each}\n" for each in (f"\n{body}", *parts)) + "--b--"
    return mail(text, Content_Type="multipart/mixed; boundary=b", **headers)


def files_of(message):
    return {x.get_filename(): x.get_payload(decode=True) for x in message.iter_attachments()}


def carried(vocion, review_id=1):
    call = vocion.json("reviews", "show", review_id)["calls"][0]
    return [each["name"] for each in call["input"].get("attachments", [])]
