"""A reply's greeting and sign-off, with every name taken out, and putting them in a template."""

import re
from typing import NamedTuple

from engine.authoring.edits import words
from engine.language.letters import is_sign_off, parts
from engine.text import plain

NAME = "[name]"  # The first name.

_TITLES = {"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "herr", "frau", "m", "mme", "sr", "sra"}
_ANYONE = {"there", "all", "again", "customer", "sir", "madam", "or", "team", "everyone", "folks"}
# A template cannot tell the hour or a gender, which other greetings depend on.
_FOR_ALL = {"", "greetings", "hallo", "bonjour", "hola", "ciao", "olá", "hej", "beste", "dear"}
_BEFORE_THERE = {"hi", "hiya", "hello", "hey"}
_PHRASE = re.compile(r"([^\W\d_]+(?:[ '’][^\W\d_]+){0,4})([,.!]?)")
_OWN_FAREWELL = re.compile(r"\n\s*\n[ \t]*((?:\S+ ){0,3}\S+,)(?:\s*\n.{1,50}){0,4}\s*\Z")


class Frame(NamedTuple):
    greeting: str
    body: str
    sign_off: str


def frame(reply: str, customer: str) -> Frame:
    greeting, body, closing = parts(reply)
    first_line = reply.strip().partition("\n")[0].strip()
    if greeting[-1:].isalpha() and len(first_line.split()) <= 3:  # As in "Hi Jo", with no comma.
        greeting, body = first_line, body.removeprefix(first_line[len(greeting) :].strip())
    if not closing and (own := _OWN_FAREWELL.search(body[-300:])):
        body, closing = body[: -len(own[0])], own[1]
    return Frame(_greeting(greeting, customer), body.strip(), _sign_off(closing, customer))


def family(form: str) -> str:
    """What "Hi [name]," and "Hi there!" have in common."""
    return " ".join(each for each in words(plain(form)) if each[0] != "[" and each not in _ANYONE)


def in_template(block: str, greeting: str, sign_off: str) -> str:
    """The block with these in place of its own. A line that holds anything else is left alone."""
    lines = block.rstrip("\n").split("\n")
    named = re.sub(r"\{\{\^name\}\}.*?\{\{/name\}\}|\{\{[#/]name\}\}", "", lines[0])
    own = parts(named.replace("{{name}}", "Jo") + "\n\nYes.")
    opens = own.body == "Yes." and _greeting(own.greeting, "Jo") != greeting
    if opens and (line := _template_line(greeting)):
        lines[0] = line
    if sign_off and lines[1:] and lines[-1].strip() == _sign_off(lines[-1], ""):
        lines[-1] = sign_off if lines[-1].strip() else lines[-1]
    return "\n".join(lines) + "\n"


def _template_line(greeting: str) -> str:
    hello = family(greeting)
    if not greeting or "[" in greeting.replace(NAME, "") or hello not in _FOR_ALL | _BEFORE_THERE:
        return ""
    if NAME not in greeting:
        return greeting
    if hello in _BEFORE_THERE:
        return greeting.replace(NAME, "{{#name}}{{name}}{{/name}}{{^name}}there{{/name}}")
    nameless = "Hello," if hello in ("", "dear") else greeting.replace(f" {NAME}", "")
    named = greeting.replace(NAME, "{{name}}")
    return "{{#name}}" + named + "{{/name}}{{^name}}" + nameless + "{{/name}}"


def _greeting(line: str, customer: str) -> str:
    """Only the words of a known greeting are kept. Whatever else it holds counts as a name."""
    if not (said := words(line)):
        return ""
    starts = range(1, len(said) + 1)
    end = next((at for at in starts if parts(" ".join(said[:at])).greeting), 0)
    hello, who = said[:end], [plain(each) for each in said[end:]]
    if _ANYONE.issuperset(who):
        whom = said[end:]
    elif who[0] in _TITLES:
        whom = ["[title] [surname]"]
    else:
        whom = ["[full name]" if who[1:] and set(who) <= set(words(plain(customer))) else NAME]
    return " ".join([*hello, *whom]) + (line[-1] if line[-1] in ",:!" else "")


def _sign_off(closing: str, customer: str) -> str:
    if not (found := _PHRASE.match(line := closing.strip().partition("\n")[0].strip())):
        return ""
    said, mark = found[1].split(), found[2]
    for end in range(len(said), 0, -1):
        phrase = " ".join(said[:end])
        if is_sign_off(phrase) and not re.match("sent from|get ", plain(line)):
            return phrase + (mark if end == len(said) else ",")
    is_plain = line == f"{found[1]}," and all(map(str.islower, said[1:]))
    return line if is_plain and set(words(plain(customer))).isdisjoint(words(plain(line))) else ""
