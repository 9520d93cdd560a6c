"""Which messages cannot wait. These are rules for English, and no model is asked."""

import re

from engine.domain.ticket import Urgency

MAX_READ = 4_000  # Characters. What is pressing is said early, and footers come last.

_GAP = r"[^.!?\n]{0,50}?"  # Some more words of the same sentence.
_BANK = r"(?:bank|(?:credit )?card (?:company|issuer|provider)|paypal|amex|klarna)"
_CHARGEBACK = r"\b(?:charge-?back|an? charge back)\b(?! (?:to|on|polic\w+|fees?)\b)"
_MONEY = r"(?:charges?|payments?|transactions?)"
_LAWYER = r"(?:lawyers?|attorneys?|solicitors?|legal (?:counsel|representatives?))"
_WILL = (
    r"(?:will|'ll|shall|going to|gonna|about to|intend to|plan to|ready to|prepared to|forced to"
    r"|have to|but to|before i|or i|otherwise i|i have|i've|we have|we've|i am|i'm|considering)"
)
_WATCHDOG = (
    r"(?:trading standards|ombudsman|attorney general|better business bureau|bbb|ftc|cfpb|ico"
    r"|accc|regulator|consumer protection|data protection authority|police)"
)
_CHANGE = (
    r"(?:chang\w+|cancel\w*|updat\w+|correct|amend|fix|swap|switch|stop|hold|add|remove|edit"
    r"|modify|redirect|catch|wrong|incorrect|mistake|instead)"
)
_SHIPPED = r"(?:shipped|dispatched|despatched|sent(?: out)?|posted|packed|printed|gone out|left)"
_ORDER = r"(?:it|this|they|(?:the|my|our|this) (?:order|parcel|package|items?)(?: #?\d+)?)"
_RULES = {
    Urgency.CHARGEBACK: (
        rf"\b(?:{_WILL}|fil(?:e|ed|ing)|open(?:ed|ing)?|rais(?:e|ed|ing)|start(?:ed|ing)?"
        rf"|initiat\w+|requested|expect|or|next step)\b{_GAP}{_CHARGEBACK}",
        rf"{_CHARGEBACK}{_GAP}\b(?:unless|incoming|coming|is next|filed|started)\b",
        r"\b(?:want|like|rather not)\b[^.!?\n]{0,30}\bchargeback,? but (?:you|i will|i'll|if)\b",
        rf"\b{_WILL}\b{_GAP}\b(?:tak\w+ (?:this|it) (?:up with|to) (?:my |our )?{_BANK}"
        rf"|{_BANK} (?:reverse|cancel|block) (?:the|this) {_MONEY}"
        rf"|report\w* (?:the|this) {_MONEY} as fraud)",
        rf"\b{_WILL}\b{_GAP}\bcharg(?:e|ing) (?:it|this) back\b(?! to\b)",
        rf"\b(?:{_WILL}\b{_GAP}\bdisput(?:e|ing)|disputed) (?:the|this|that|these|both) {_MONEY}",
        rf"\b(?:disput\w+|claim(?! (?:my|the|on) )|contest\w*)\b{_GAP}"
        rf"\b(?:with|through|via) (?:my |our |the )?(?:{_BANK}|credit card)",
        rf"\b{_WILL}\b{_GAP}\b(?:(?:fil|open|rais)\w* a dispute|(?:my|the) {_BANK} involved)",
        rf"\b(?:open|fil|rais|start)\w* an? {_BANK} (?:dispute|claim|case)",
        rf"\b{_WILL}\b{_GAP}\b{_BANK}\b{_GAP}\b(?:to (?:reverse|dispute|claw)|as fraud|money back)",
        rf"\b{_WILL}\b{_GAP}\bas fraud\w* (?:to|with) (?:my |our |the )?{_BANK}",
    ),
    Urgency.LEGAL: (
        rf"\b(?:{_WILL}|tak(?:e|ing)|pursu\w+|commenc\w+|face)\b{_GAP}"
        r"\b(?:legal (?:action|proceedings|steps)|court proceedings|lawsuit)\b",
        rf"\b{_WILL}\b{_GAP}\b(?:(?:get|getting|hire|hiring) an? {_LAWYER}|legal advice)\b",
        r"\bsue (?:you|your)\b|\b(?:will|'ll|(?:am|'m|are|'re) going to|gonna) sue\b",
        r"\bsuing you|\b(?:you|this|matter) (?:to|in) court\b|\bsmall[- ]claims\b",
        rf"\b(?:hear(?:ing)? from|contact\w*|instruct\w*|involv\w+|consult\w*|retained|hired"
        rf"|(?:this|it|matter|spoken|speaking|talking) (?:on |over )?(?:to|with))"
        rf" (?:my|our|an?) {_LAWYER}\b(?!')",
        rf"\b(?:my|our) {_LAWYER} (?:will|has advised|have advised|is preparing)\b",
        r"\bcease[- ](?:and|&)[- ]desist|\bletter (?:before (?:action|claim)|of (?:claim|demand))"
        r"|\bnotice of (?:\w+ )?(?:infringement|claim|breach|default)|\bsubpoena"
        r"|\bdmca (?:notice|takedown)|\b(?:this is|serves as|constitutes) (?:a )?(?:formal )?legal"
        r" notice|\A(?:formal )?legal notice\b",
        rf"\b(?:report\w*|complain\w*|escalat\w+)\b{_GAP}"
        rf"\b(?:to|with) (?:the )?(?:\w+ )?{_WATCHDOG}\b",
        r"\b(?:on behalf of|act for|represent) (?:our|my) client\b[^.!?\n]{0,80}"
        r"\b(?:injur|damages|liab|infring|breach|negligen)",
        r"\b(?:gdpr|ccpa) (?:\w+ )?request\b|\bsubject access request"
        r"|\bright to (?:erasure|be forgotten)"
        r"|\b(?:under|pursuant to) (?:article \d+ (?:of )?)?(?:the )?(?:uk )?(?:gdpr|ccpa),? i\b",
        rf"\b(?:delete|erase) (?:all )?(?:of )?my\b{_GAP}\b(?:gdpr|ccpa)\b",
    ),
    Urgency.BEFORE_SHIPPING: (
        rf"\b{_CHANGE}\b[^\n]{{0,160}}?\bbefore (?:{_ORDER} (?:ships?|(?:goes|go) out|leaves?"
        rf"|(?:is|are|gets?) {_SHIPPED})|(?:it's|they're) {_SHIPPED}"
        r"|you (?:ship|dispatch|post|pack|print|send (?:it|them) out)|shipping|dispatch)\b",
        rf"\bbefore (?:{_ORDER} ships?|you (?:ship|dispatch))\b{_GAP}\b{_CHANGE}\b",
        rf"\b(?:if|hope|hopefully) {_ORDER} (?:has|have|is|was)(?:n't| not)"
        rf" (?:been |yet |already )*{_SHIPPED}\b[^\n]{{0,80}}?\b{_CHANGE}\b",
        rf"\b{_CHANGE}\b{_GAP}\bif {_ORDER} (?:has|have)(?:n't| not) (?:been |yet )*{_SHIPPED}",
        rf"(?:\A|[.!,\n] ?|please )(?:do not|don't) (?:ship|dispatch) {_ORDER}",
        rf"\b(?:wrong|incorrect|old) (?:\w+ )?address\b[^\n]{{0,80}}?"
        rf"\b(?:before you|do not|don't) (?:send|post) {_ORDER}",
        r"\b(?:stop|hold|intercept) (?:the|my|this) (?:shipment|dispatch)\b",
        rf"\btoo late to (?:change|cancel|add|swap|amend|update)\b{_GAP}\b(?:order|address)\b",
        rf"\b{_CHANGE}\b{_GAP}\b(?:shipping|delivery) address (?:on|for|of) (?:my |the )?order\b",
        r"\b(?:just (?:placed|ordered)|order\w*\b[^.!?\n]{0,30}\b(?:minutes?|hours?) ago)\b"
        rf"[^\n]{{0,120}}?\b(?:(?:wrong|old|incorrect) (?:\w+ )?"
        rf"(?:address|size|colou?r|item)|(?:cancel|change) (?:{_ORDER}|the (?:\w+ )?address))\b",
    ),
}
# A message without any of a kind's cues is passed over at once, which keeps a large import quick.
_CUES = {
    Urgency.CHARGEBACK: re.compile(
        r"charge[- ]?back|charg\w+ (?:it|this) back|disput|contest|fraud|bank|card [cip]"
        r"|paypal|amex|klarna"
    ),
    Urgency.LEGAL: re.compile(
        r"legal|court|lawsuit| sue|suing|claim|lawyer|attorney|solicitor|desist|letter |notice of"
        r"| client|subpoena|dmca|report|complain|escalat|subject acc|right to |gdpr|ccpa"
    ),
    Urgency.BEFORE_SHIPPING: re.compile(
        r"before |t ship|t send|t post|dispatch|shipment|just [op]|minutes? ago|hours? ago"
        r"|too late|address [of]|if [^.]{0,30}(?:n't| not) |hope"
    ),
}
_DENIED = re.compile(
    r"\b(?:not|never|no|won't|don't|didn't|haven't|wouldn't|rather than|avoid|withdr\w+|dropped)\b"
    r"(?! (?:other )?(?:choice|option|alternative)| hesitate)"
    r"(?:(?! or | i | but | and | so )[^,;.!?\n]){0,40}$"
)
_DISPUTE_NOTICE = (
    r"\b(?:disputed|(?:opened|filed|raised|initiated|received|issued|have) an? (?:new )?"
    r"(?:\w+ )?(?:dispute|chargeback)|(?:opened|filed) a (?:claim|case) (?:against|for|about|on))\b"
    rf"|\b(?:dispute|chargeback|a-to-z guarantee claim)\b{_GAP}\b(?:opened|filed|raised|initiated"
    r"|received|created|needs? (?:a |your )?response)\b"
    r"|\b(?:new (?:dispute|chargeback)|(?:dispute|chargeback) (?:notice|notification|alert))\b"
    r"|\bbuyer (?:has )?(?:opened|filed) a (?:claim|case)\b"
    r"|\bnotice of (?:dispute|chargeback)\b|\brespond to (?:the |this |a )?(?:dispute|chargeback)\b"
)
_FOOTER = re.compile(
    r"\n(?:-- ?\n|legal notice:|disclaimer|confidentiality"
    r"|this e-?mail (?:and any|is confid))",
    re.I,
)
_IN_GENERAL = re.compile(r"\b(?:if|when|whenever|how to|should|in case|any)\b[^,.!?\n]{0,60}$")


def of_message(subject: str, body: str) -> Urgency | None:
    """Why a person's message must come first, if it must."""
    text = _plain(subject, body)
    for urgency, rules in _RULES.items():
        if _CUES[urgency].search(text):
            found = (match for rule in rules for match in re.finditer(rule, text))
            if urgency is not Urgency.BEFORE_SHIPPING:
                found = (each for each in found if not _DENIED.search(_up_to(each, each.end())))
            if any(found):
                return urgency
    return None


def is_dispute_notice(subject: str, body: str) -> bool:
    """Whether a machine's mail reports a dispute, and does not just talk about disputes."""
    found = re.finditer(_DISPUTE_NOTICE, _plain(subject, body))
    return any(not _IN_GENERAL.search(_up_to(each, each.start())) for each in found)


def _plain(subject: str, body: str) -> str:
    """In lower case, with each paragraph on one line."""
    said = _FOOTER.split(body[:MAX_READ], 1)[0]
    paragraphs = f"{subject}\n\n{said}".lower().replace("’", "'").split("\n\n")
    return "\n".join(" ".join(each.split()) for each in paragraphs)


def _up_to(found: re.Match[str], end: int) -> str:
    return found.string[max(0, end - 80) : end]
