"""The words by which a statement is compared with its sources."""

import re
from functools import lru_cache

from engine.language.words import COMMON, stem, words

# Words that a paraphrase adds or drops without changing a fact.
_PLAIN = """
thought allow allowed permit accept eligible qualify
able absolutely according actually add additional additionally afraid afterwards ahead along
alternatively although always among another answer anyway appear applies apply around ask avoid
aware away back based basically bear become believe below beside best bet better between bit ca
call case cause certain certainly check clear come completely consider context correct course
currently definitely depend describe detail different directly document double down due during
easier easily easy either else encourage end enough ensure entire especially essential etc even
ever every everything exactly example explain eye fact feel few figure find fine first follow
forget fortunately found general generally get give given glad go goes going gone got handy happen
head help helpful hence however idea important include indeed inform information instance instead
issue keep kept key kindly knew know later least let like likely little look lot made main make
many matter may maybe mean meantime mention might mind moment must necessary need neither never
news next nobody none note nothing now occasion off offer often oh ok okay once one option
otherwise out over overall own part particular passage per perhaps place pleased plus point
possible prefer probably problem proceed process properly provide put quick quite rather ready
reason recommend refer regard regarding relate remainder remember rest result right run said say
see seem seen several short show simple simply since situation soon sort specific specifically
start state step straight subject suggest suppose sure take taken tell text therefore thing think
though thus time tip together told took toward tried truly try turn type typically unable under
understand unfortunately unless up upon use usual usually various via want way welcome well went
whatever whenever whereas whether whole wish within without wo wonder work worry worth yeah yep yes
yourself
"""
PLAIN = frozenset(map(stem, _PLAIN.split()))

# Each line holds words that a support reply uses for one another.
_SYNONYMS = """
choose chose chosen select pick click tap press hit
open visit navigate access
send sent ship dispatch post mail email forward
receive arrive reach deliver delivery
parcel package shipment
item product goods article
buy bought purchase
cost price fee charge bill pay paid payment
refund money reimburse reimbursement
change update edit modify amend adjust switch move reschedule
cancel cancellation cancelled terminate
delete remove erase wipe
sign log login
enter typing input fill
photo picture image screenshot
immediately instantly
permanent permanently undone forever
broken broke damage faulty fault defective defect
create generate
fix repair resolve solve
new fresh replacement replace
big large larger bigger
child children kid
phone telephone ring
shop store
answer respond response reply
begin began beginning
finish complete
valid expire expiry last
enable activate
automatic automatically themselves itself
remain stay continue
hold held
freeze frozen
contain ingredient
available availability
business working
less fewer lower reduce drop fall decrease
increase higher rise raise
affect impact effect influence
setup configure set
verify confirm verification confirmation
track tracking trace
page site website
tv television
grow grown grew growth
usa america
app application
people person
"""
_SAME = {stem(w): stem(line.split()[0]) for line in _SYNONYMS.split("\n") for w in line.split()}
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SAME |= {stem(word): str(number) for number, word in enumerate(_NUMBERS.split()) if number > 1}
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SAME |= {stem(word): f"{number}0" for number, word in enumerate(_TENS.split(), 2)}
_SAME |= {stem("fourteen"): "14", stem("fifteen"): "15"}
_ENDING = re.compile(r"(?<=\w{4})(?:al|l|er|or|ment|abl|ion|iv|ful|nes|it|ic|anc|enc|ant|ent|at)$")
_SPLIT_NUMBER = re.compile(r"(?<=\d),(?=\d{3})")
_SENDS_BACK = re.compile(r"\b(?:sen[dt]|post|ship|bring)\w* ((?:\w+ ){0,3})back\b", re.I)
_NOT_YET = re.compile(
    r"(?:n['’]t| not|never) (?:been )?(used|opened|worn|washed|damaged)\b(?! for)"
)
_COSTS_NOTHING = re.compile(
    r"\b(?:no|not|without) (?:\w+ ){0,2}(?:cost|charge|fee|pay)|\bfree\b|included|prepaid", re.I
)
_LOOK_WEIGHTY = ("finally", "freely", "discourag")  # Cut short, these would pass for weighty.
ROOT = 6  # Two long words that begin with this many of the same letters count as one.


def terms(text: str) -> list[str]:
    """A text's telling words, in a form that is the same for their variants and synonyms."""
    text = _SENDS_BACK.sub(r"return \1", _SPLIT_NUMBER.sub("", with_prefixes(text)))
    return [found for word in words(text) if (found := term(word))]


def with_prefixes(text: str) -> str:
    """ "Has not been used" is written as "unused"."""
    return _NOT_YET.sub(r" un\1", text)


def implied(text: str) -> list[str]:
    """The terms that a source bears out without using them."""
    costs = "free cost" if _COSTS_NOTHING.search(text) else ""
    return terms(" ".join([costs, *re.findall(r"\bun(\w+ed|worn)\b", text)]))


def plain_words(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in COMMON} & PLAIN


@lru_cache(16384)
def term(word: str) -> str:
    """It is empty for a word that tells nothing."""
    base = stem(word)
    if word in COMMON or (len(word) == 1 and word.isascii() and not word.isdigit()):
        return ""
    if (base in PLAIN and word != "used") or word.startswith(_LOOK_WEIGHTY):
        return ""
    base = _SAME.get(base, base)
    return base if base[0].isdigit() else _ENDING.sub("", base)[:ROOT]


# Words that commit a business to much. They weigh as much as a name or a number.
WEIGHTY = frozenset(
    terms("free lifetime unlimited guarantee warranty discount certified exempt fee final")
)
COST = frozenset(terms("fee"))  # An apology may speak of a charge, and commit to nothing.
