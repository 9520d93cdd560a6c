"""Whether a text is a reply at all, and one to this customer and to these questions."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.domain.ticket import Ticket
from engine.flags import prose
from engine.flags.vocabulary import terms
from engine.language import letters
from engine.language.courtesy import is_courtesy
from engine.language.sentences import MAX_READ
from engine.language.words import words

LONG_LINE = 100  # Characters.

_ATTACHED = re.compile(
    r"\b(?:(?:I|we)(?:['’]ve|['’]m|['’]re| have| am| are)? (?:also |just )?(?:attach|enclos)\w+"
    r"|(?:find|see|open|check|review) (?:\w+ ){0,4}?(?:attached|enclosed|attachment)"
    r"|(?:attached|enclosed),? (?:is|are|you|please)|(?:the|my) (?:attached|enclosed) \w+"
    r"|(?:is|are|['’]s) (?:attached|enclosed)(?= to this| here| below| for| as|[.,!]|$)"
    r"|(?:attached|enclosed) to this|in the attachment|anbei|im anhang|ci-joint\w*"
    r"|en pièce jointe|(?:te|le) adjunto|adjuntamos|in allegato|em anexo|in de bijlage)\b",
    re.I,
)
_MAY_ATTACH = re.compile("attach|enclos|anbei|anhang|joint|adjunt|allegato|anexo|bijlage", re.I)
_THEIRS = re.compile(
    r"\b(?:you(?:['’]ve| have)? (?:attached|sent)|thanks?|if|once|when|not)\b", re.I
)
_NOT_A_NAME = """
there all everyone team folks friend again and customer valued client member sir madam mr mrs ms
miss mx dr prof herr frau damen und herren kunde kundin zusammen monsieur madame cher chère señor
señora sr sra cliente signor signora heer mevrouw meneer klant thanks thank you yes no sure sorry
certainly absolutely unfortunately however okay ok great of course summary request note
"""
NOT_A_NAME = frozenset(_NOT_A_NAME.split())
_SHORT_NAMES = """
bob robert, bill william, liz elizabeth, beth elizabeth, jim james, mike michael, dick richard,
kate katherine, kate catherine, tom thomas, tony anthony, dave david, steve stephen, joe joseph,
nick nicholas, andy andrew, peggy margaret, maggie margaret, ted edward, jack john, sue susan
"""
_NICKNAMES = {frozenset(pair.split()) for pair in _SHORT_NAMES.split(",")}

_PUTS_OFF = re.compile(
    r"\b(?:(?:I|we)(?:['’](?:ll|m|re|d)| will| am| are| would| shall)? (?:\w+ly |still |first )?"
    r"(?:(?:need|have|going|like|want) to )?|let me )"
    r"(?:look(?:ing)? (?:further )?into|investigat\w+|find(?:ing)? out|research\w*|dig\w* into"
    r"|(?:double-)?check(?:ing)? (?:with|on|this|that|whether|the details)|(?:confirm"
    r"|verify) (?:this|that) with"
    r"|consult\w*|ask(?:ing)? (?:a|my|our|the) |(?:pass|forward|escalat)\w* (?:this|your|it)"
    r"|(?:get|come) back to you|follow up with you)"
    r"|\b(?:I|we)(?: \w+ly)? (?:do not|don['’]t) (?:\w+ly )?(?:know\b|have (?:\w+ ){0,3}?"
    r"(?:information|answer|details|access))|\bI(?:['’]m| am) (?:not (?:sure|certain)|unsure)"
    r"|\b(?:I|we)(?:['’]m| am| was| are)? ?(?:cannot|can['’]t|could not|couldn['’]t|unable to"
    r"|not able to|wasn['’]t able to) (?:answer|find (?:\w+ ){0,2}(?:information|answer|details)"
    r"|say for|confirm|help with|assist with|give you an? (?:\w+ )?answer)"
    r"|\b(?:colleague|team|specialist|someone)(?: \w+){0,3} will (?:look into|review (?:this|it)"
    r"|get back|be in touch|follow up|reach out|contact you)"
    r"|\b(?:passages?|knowledge base|documentation) (?:\w+ )?(?:do|does)(?: not"
    r"|n['’]t) (?:contain|say"
    r"|mention|cover|answer)|\bas an AI\b"
    r"|\b(?:muss|müssen|werde|werden) (?:\w+ ){0,5}(?:prüfen|klären|nachfragen)"
    r"|\b(?:dois|devons|vais|allons) (?:\w+ ){0,2}(?:vérifier|renseigner|examiner)"
    r"|\b(?:necesito|tengo que|voy a|vamos a|devo|preciso|vou) (?:revisar|investigar|consultar"
    r"|comprobar|verificar)|\b(?:moet|ga|gaan) (?:\w+ ){0,4}(?:uitzoeken|navragen|nakijken)",
    re.I,
)
_CONDITIONAL = re.compile(
    r"\b(?:if|once|should|when|after|as soon as|then|otherwise|so that|please|send|share|reply)\b",
    re.I,
)
_REQUEST = re.compile(
    r"\b(?:(?:could|can|would) you|please) (?:\w+ )?(?:send|share|tell|provide|reply)", re.I
)
_LABELS = (
    "summary|ticket summary|request|issue|problem|category|label|intent|classification|topic"
    "|priority|urgency|sentiment|mood|tone|language|customer|questions?|subject|status|tags?"
)
_NO_REPLY = re.compile(
    rf"\A[\s#*>-]*(?:(?:{_LABELS})\**(?::|\n)|[{{\[]\s*[\"{{]|```"
    r"|(?:(?:sure|certainly|okay|of course)\W+)?here(?:['’]s| is) (?:an?|the|my|your) (?:\w+ ){0,2}"
    r"(?:draft|reply|response|summary|version)\b[^.\n]{0,60}:)[^\n]{0,120}"
    r"|(?:^|(?<=[.!] )|(?<=^- ))(?:the |this )?(?:customer|user|sender"
    r"|requester)(?:, [\w ]{1,30},)?"
    r" (?:is (?:ask|request|report|inquir|enquir|look|experienc|hav|seek|unable|frustr|upset)\w*"
    r"|wants|asks|asked|says|reports|reported|requests|requested|states|would like|wrote"
    r"|was charged"
    r"|has (?:not|been|asked|requested)|needs|ordered|received)\b[^\n.]{0,100}",
    re.I | re.M,
)
_OPENS_A_QUESTION = re.compile(
    r",? (?:and|also|or),? (?=(?:how|what|when|where|why|which|who|do|does|can|could|is|are"
    r"|will) )",
    re.I,
)
_ASKS = re.compile(r"[?？]$|\b(?:tell me|(?:like|want|need) to know|wondering (?:if|wh|how))", re.I)
_SAYS_HOW_MUCH = re.compile(r"[$€£¥]|\bfree\b")
# A question with no other telling word, such as "How long do I have?", leans on the one before it.
_LEANING = frozenset(terms("long wrong advise true urgent today tomorrow fast sense"))
_RHETORICAL = re.compile(
    r"\b(?:how are you|(?:any|some) (?:idea|update|advice|thoughts)|what(?:['’]s| is) going on"
    r"|what (?:do|should|can) (?:I|we) do|right(?=\?)|kidding|seriously|joke|what kind of)\b",
    re.I,
)


def attachments(text: str) -> Iterator[str]:
    """The words that say that something is attached to this mail."""
    if not _MAY_ATTACH.search(text):
        return
    for sentence in prose.sentences(text[:MAX_READ]):
        for clause in prose.clauses(sentence):
            if (found := _ATTACHED.search(clause)) and not _THEIRS.search(clause):
                yield found[0] if found[0] in text else ""


def wrong_name(text: str, ticket: Ticket) -> str:
    """The name in the greeting, if the customer has given it nowhere."""
    greeting = prose.greeting_of(text)
    hello, addressed, _ = letters.parts(" ".join(re.findall(r"[^\W\d_]{2,}", greeting)))
    names = [x for x in addressed.split() if x[0].isupper() and NOT_A_NAME.isdisjoint(words(x))]
    if not names or not (hello or text.lstrip().startswith(f"{greeting}\n")):
        return ""
    # A name in the middle of their mail, or in their greeting, may be anybody's.
    theirs = [each.body for each in ticket.messages if not each.outgoing] or [ticket.body]
    signed = [f"{letters.parts(each).closing} {' '.join(each.split()[-4:])}" for each in theirs]
    told = re.findall(r"(?i:name is|name['’]s|I['’]m|I am|this is|call me) (\w+)", " ".join(theirs))
    known = set(words(_plain(" ".join([ticket.sender_name, *signed, *told]))))
    address = _plain(f"{ticket.sender} {ticket.requester}").lower()
    for name in words(_plain(" ".join(names))):
        if name in address or any(_is_same_name(name, each) for each in known):
            return ""
    return str(names[0])


def put_off(sentences: Sequence[str]) -> Iterator[str]:
    """The sentences that leave the answer for later.

    An offer to look further does not, and nor does one to look once the customer has answered.
    """
    for before, sentence in pairwise(["", *sentences]):
        found = _PUTS_OFF.search(sentence)
        if not found or sentence.endswith("?") or _CONDITIONAL.search(sentence, 0, found.start()):
            continue
        if not (_REQUEST.search(before) and re.search(r"will|['’]ll", found[0])):
            yield sentence


def not_a_reply(text: str) -> str:
    """The part that shows a text to be a summary, a label or a model's remark on its own work."""
    if found := _NO_REPLY.search(text[:MAX_READ]):
        return found[0].strip()
    first, _, rest = text.strip().partition("\n")
    is_bare = len(first.split()) <= 3 and re.fullmatch(r"[\w /&*`\"-]+", first, re.ASCII)
    is_label = is_bare and not letters.parts(text).greeting and not is_courtesy(first)
    return first if is_label and not re.search(r"[.!?]\s", f"{rest} ") else ""


def questions(text: str) -> list[str]:
    """What a customer asks. A question that they go on to answer at length is not asked."""
    asked, paragraphs = [], letters.parts(text).body.split("\n")
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], ""], strict=True):
        if len(following) > LONG_LINE and "?" not in following:
            paragraph = ""
        asked.append(paragraph)
    found = [each for each in prose.sentences("\n".join(asked)) if _ASKS.search(each)]
    found = [each for each in found if not (is_courtesy(each) or _RHETORICAL.search(each))]
    return [part for each in found for part in _OPENS_A_QUESTION.split(each)]


def left_open(asked: Sequence[str], answer: str, *, is_informed: bool) -> list[str]:
    """The questions that share no word with the reply, or with the sources that it rests on.

    A reply that `is_informed` by a source answers something, so it answers at least one question.
    A lone question of one word says too little to tell.
    """
    covered = set(terms(f"{answer} cost" if _SAYS_HOW_MUCH.search(answer) else answer))
    topics = {each: topic for each in asked if (topic := set(terms(each)) - _LEANING)}
    open_ones = [each for each, topic in topics.items() if topic.isdisjoint(covered)]
    is_lone = len(topics) == 1 and sum(map(len, topics.values())) == 1
    is_all = len(open_ones) == len(topics)
    return open_ones[1:] if is_lone or (is_informed and is_all) else open_ones


def _is_same_name(one: str, other: str) -> bool:
    is_short_for = min(len(one), len(other)) >= 3 and (one in other or other in one)
    return one == other or is_short_for or frozenset((one, other)) in _NICKNAMES


def _plain(name: str) -> str:
    """Without accents, which an address lacks and a writer may leave out."""
    return "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
