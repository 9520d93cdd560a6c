"""A review as the fields of an editor, and those fields as an edit."""

import json
import re

from engine.domain.item import Item
from engine.domain.mail import MAIL_HEADERS
from engine.domain.review import Edit, Fields
from engine.domain.run import StepType
from engine.errors import BadInput
from engine.text import HIDDEN, Json, visible

ARGUMENTS = "arguments"  # The one field of a review that is of no mail and no text.
_HEADER_LINE = re.compile(rf"({'|'.join(MAIL_HEADERS)}):[ \t]*(.*)\n", re.IGNORECASE)


def current(item: Item) -> Fields:
    shown = item.revisions[-1]
    if (arguments := _arguments(item)) is not None:
        return {ARGUMENTS: _as_json(shown.edit.applied_to(arguments))}
    headers = {key: getattr(shown.mail, key) for key in MAIL_HEADERS} if shown.mail else {}
    return headers | {"body": shown.body}


def proposed(item: Item) -> Fields:
    """The same without the reviewer's edit."""
    if (arguments := _arguments(item)) is not None:
        return {ARGUMENTS: _as_json(Edit().applied_to(arguments))}
    mail = item.revisions[0].mail
    headers = {key: getattr(mail, key) for key in MAIL_HEADERS} if mail else {}
    return headers | {"body": item.revisions[-1].draft}


def as_edit(item: Item, typed: Fields) -> Edit:
    """The review's whole edit, once these fields have these texts."""
    if ARGUMENTS in typed:
        before, after = _arguments(item) or {}, _parse(typed[ARGUMENTS])
        return Edit({k: after.get(k) for k in before | after if before.get(k) != after.get(k)})
    now, original, edit = current(item), proposed(item), item.revisions[-1].edit
    for key, text in typed.items():
        if text != now.get(key):
            # With another To the usual Cc differs too, so one that is typed must stay.
            is_undone = text == original.get(key) and not (key == "cc" and "to" in edit.changes)
            edit = edit.without(key) if is_undone else edit | Edit({key: text})
    return edit


def escaped(fields: Fields) -> Fields:
    """With control characters written as `<U+001B>`, because an editor would obey or hide them."""
    return {key: visible(text) for key, text in fields.items()}


def unescaped(typed: Fields, before: Fields) -> Fields:
    """Undo `escaped`, so that what was not touched comes through exactly."""

    def restore(text: str, was: str) -> str:
        hidden = {visible(each): each for each in HIDDEN.findall(was)}
        restored = re.sub(r"<U\+[0-9A-F]{4,5}>", lambda found: hidden.get(found[0], found[0]), text)
        return was if text == visible(was) else restored

    return {key: restore(text, before.get(key, "")) for key, text in typed.items()}


def file_suffix(fields: Fields) -> str:
    return ".json" if ARGUMENTS in fields else ".eml" if len(fields) > 1 else ".txt"


def to_file(fields: Fields) -> str:
    """As a mail is written: any headers, an empty line, and then the text."""
    *headers, last = fields
    head = "".join(f"{key.capitalize()}: {fields[key]}\n" for key in headers)
    return f"{head}\n{fields[last]}" if headers else fields[last]


def from_file(text: str, before: Fields) -> Fields:
    *headers, last = before
    fields = dict(before)
    if not before[last].endswith("\n"):  # Editors add a final newline.
        text = text.removesuffix("\n")
    while headers and (found := _HEADER_LINE.match(text)):
        fields[found[1].lower()], text = found[2].strip(), text[found.end() :]
    return fields | {last: text.removeprefix("\n") if headers else text}


def _arguments(item: Item) -> Json | None:
    if not (item.review and item.run) or item.mail is not None:
        return None
    if item.review.step_type is StepType.ACTION:
        return item.run.progress.held or {}
    has_no_text = item.review.step_type is StepType.APPROVE and not item.revisions[-1].draft
    return item.run.progress.input if has_no_text and not item.ticket else None


def _as_json(arguments: Json) -> str:
    return json.dumps(arguments, indent=2, ensure_ascii=False)


def _parse(text: str) -> Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"The arguments are not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise BadInput("The arguments must be one JSON object, in braces.")
    return value
