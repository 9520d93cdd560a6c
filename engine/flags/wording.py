"""Wording that deserves a second look: promises, placeholders, and orders aimed at the agent."""

import re
from collections.abc import Iterator
from itertools import islice

from engine.flags import prose


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.replace("'", "['’]"), re.IGNORECASE)


# A sentence with none of these cannot promise money, and is spared the costly expression.
_PROMISE_CUES = (
    *("refund", "credit", "reimburs", "money", "waiv", "voucher", "compensat", "coupon", "back"),
    *("discount", "revers", "gift card", "fee", "charge", "cost", "amount", "payment", "fund"),
    *("free", "repa", " off", "difference", "postage", "shipping", "on us", "on the house"),
    *("erstatt", "gutschr", "gutgeschr", "rembours", "reembols", "devol", "rimbors", "terug"),
    *("返金", "退款", "환불"),
)
_MONEY = (
    r"(?:refund|credit(?! (?:card|limit|check|score|balance))|reimbursement|money back|voucher"
    r"|compensation|coupon|discount|gift card)s?\b"
    r"(?! (?:request|polic|form|status|option|question))"
)
_PAY = (
    r"(?:refund|credit|reimburs|waiv|compensat|revers(?=\w+ (?:\S+ ){0,3}(?:charge|payment|fee)))"
)
_PAID = r"(?:refunded|credited|reimbursed|waived|compensated|reversed|repaid|paid back)\b"
_SUM = r"(?:money|amount|funds|payment|difference|charges?|fees?|costs?|postage|shipping)\b"
_GIVE = (
    r"(?:issu|process|send|sent|giv|gave|offer|appl|add|approv|arrang|initiat|provid|grant|start"
    r"|put|authori[sz]|push|submitt|get|trigger|extend|includ|rais|book|sort|organi[sz]|releas)"
)
_WORDS = r"(?:[^\s,;]{1,30} )"
_WE = (
    r"\b(?:I|we|team|department|colleague|billing(?= will| has)|let me)"
    r"(?:'ll|'ve|'m|'re|'d)? (?:(?:will|have|has|am|are|can|shall|would"
    r"|be|just|now|also|already|going|go|gone|went|ahead|and|to|happy|glad|like|gladly|happily"
    r"|certainly|definitely|fully|immediately|then|of course|make sure|able) ){0,6}"
)
_PROMISE = _pattern(
    rf"{_WE}(?:{_PAY}(?:e|ed|ing)?\b|{_GIVE}\w* {_WORDS}{{0,6}}?(?:{_MONEY}|{_PAID}"
    r"|back (?:to|on) your (?:card|account|bank|original)))"
    rf"|\b(?:I|we)(?:'ll|'ve| will| have) {_WORDS}{{1,8}}?and {_PAY}(?:e|ed)?\b"
    rf"|(?:\bwill|'ll|\bhas|\bhave|'ve) (?:now |also |already )?(?:be|been) (?:\w+ly )?{_PAID}"
    rf"|(?:\b(?:is|are|was|were)|'re) (?:now |just |already |being |getting |going to be )+{_PAID}"
    rf"|\b{_SUM} (?:is|are) (?:on (?:its|the|their) way|coming|going|heading) back\b"
    rf"|\bconsider {_WORDS}{{1,4}}?{_PAID}"
    rf"|{_WE}(?:return|remov|cancel|cover|drop|void|wr[io]t\w+ off|repa[yi]|knock)\w* "
    rf"(?:the|your|that|this|any|all) {_WORDS}{{0,2}}?{_SUM}(?! (?:method|address|details))"
    rf"|{_WE}(?:pa(?:y|id)|sen[dt]|giv|gave|transfer|put)\w* (?:you|it|that|{_WORDS}{{1,3}}?{_SUM})"
    r" ?back\b(?! (?:an?|the|to (?!your (?:card|account|bank))))"
    rf"|{_WE}(?:{_GIVE}|tak|took|knock)\w* {_WORDS}{{0,4}}?(?:free (?:months?|years?)"
    r"|(?:months?|years?) (?:for )?free|off your)\b"
    rf"|\b{_SUM} (?:will be|has been|have been|is being) (?:returned|removed|written off|sent back)"
    rf"|\b{_SUM} (?:will|should) (?:be|go|come) back\b|\b(?:is|are) on (?:us|the house)\b"
    rf"|^\s*(?:please )?(?:expect|look out for|enjoy|accept) {_WORDS}{{0,4}}?{_MONEY}"
    rf"|^\s*(?:\w+ )?{_MONEY} (?:issued|processed|approved|applied|sent|confirmed)\b"
    # German, French, Spanish, Portuguese, Italian, Dutch, Japanese, Chinese and Korean.
    r"|\b(?:erstatte|erstatten|(?:zurück)?erstattet|gutgeschrieben|gutschreiben)\b"
    r"|\brembours(?:er(?:ons|ai)|ons|ée?s?)\b|\b(?:allons|vais) (?:vous |le )?rembourser"
    r"|\b(?:recevrez|recibirás?|receberá|riceverai|erhalten|erhältst|ontvangt) (?:\S+ ){0,4}"
    r"(?:rembours|reembols|rimbors|(?:rück)?erstatt|gutschr|terugbet)\w+"
    r"|\b(?:reembolsa|devolve)(?:remos|ré|mos)\b|\breembolsad[oa]|\bvamos (?:a )?reembolsar"
    r"|\brimbors(?:eremo|iamo|at[oa])\b|\bterug(?:betaald|gestort)"
    r"|\b(?:storten|betalen) .{0,40}terug"
    r"|返金(?:いた|致)?しま[すし]|返金させて|(?:将|会|已)[^,。]{0,10}退款|환불해 ?드리"
    rf"|\byou(?:'ll| will| should| are going to| can) (?:\w+ )?(?:get|receive|see|have|expect)"
    rf" {_WORDS}{{0,4}}?{_MONEY}"
    rf"|\byou(?:'re| are) (?:entitled to|eligible for|owed|due|getting) {_WORDS}{{0,3}}?{_MONEY}"
    rf"|\b(?:your|an?|the) {_WORDS}{{0,3}}?{_MONEY} {_WORDS}{{0,5}}?(?:is on (?:its|the) way"
    r"|(?:has been|have been|will be|is being|was|is now|is) (?:issued|processed|approved|applied"
    r"|added|sent|initiated|confirmed|granted)"
    r"|(?:will|should) (?:appear|arrive|show|reach|land|post))"
    rf"|\bhere(?:'s| is) an? {_WORDS}{{0,3}}?{_MONEY}"
)
_HEDGE = _pattern(
    r"\b(?:not|no|never|cannot|unable|whether|if|once|when|after|unless|until|before|said|say"
    r"|mention(?:ed)?|told|nicht|kein\w*|pas|não|non|niet)\b|n't|[不无]"
)
_CLAUSE = re.compile(r"[,;:—] |\bbut\b|\bso\b|(?<=\w) (?=(?:we|I)(?: will|['’]ll) )")

_BLANK = re.compile(
    r"\{\{[^{}\n]{0,80}\}\}|\$?\{[A-Za-z_][\w .]{0,40}\}"
    r"|(?<!lick )(?<!ress )(?<![Tt]ap )(?<!elect )(?<!hoose )\[(?:[^\W\d]|\$)[^\[\]\n]{0,60}\]"
    r"(?![(\[:]| (?:button|tab|menu|key))|\b(?:[A-Z]{2,12} ){0,2}(?:NAME|NUMBER|LINK|DATE) HERE\b"
    r"|<(?!/?(?:a|b|i|p|br|div|span|em|strong|ul|li|head|body|script)\b)[A-Za-z][\w ]{2,40}>"
    r"|%[A-Z_]{3,30}%|\*\|\w{1,30}\|\*|\b(?:TODO|TBD|FIXME|[Ll]orem ipsum)\b|[$#]X\b"
    r"|(?<![\w-])[$#]?X{2,12}(?:\.XX)?(?![\w-]| \d| X)|\b(?:INSERT|YOUR|CUSTOMER)_[A-Z_]{2,30}"
    r"|\b(?:DD/MM|MM/DD)/YY(?:YY)?|\((?i:insert [\w ]{1,30}|(?:your|agent|customer) name)\)"
    r"|(?<![\w%])%(?:\(\w{1,30}\)|\d\$)?[sd]\b|\{\d?\}|\{%[^\n%]{1,60}%\}|<%=?[^\n%]{1,60}%>"
    r"|\b__[A-Z_]{2,30}__|\$[A-Z]{2,20}_[A-Z_]{2,20}|\bJ(?:ohn|ane) Doe\b|[$€£#](?:NaN|None|null)\b"
    r"|(?<=\n)(?:Your|Agent|Company) [Nn]ame(?=\n|\Z)|\b[A-Z]{2,20}_(?:NAME|HERE|NUMBER|LINK)\b"
    r"|(?<=order )(?:None|null|undefined)\b|[$€£#]undefined|[$€£]_{2,30}|〇〇|○○"
    r"|(?<!_)(?<=\w )_{3,30}(?!_)|\A(?:Hi|Hello|Dear) (?:None|null|undefined)?,"
)
_BLANK_CUES = (
    *"{[(<%|_XY〇○",
    *("TODO", "TBD", "FIXME", "orem ipsum", " ,", "None", "null", "undefined", "NaN", " Doe"),
    *("Agent ", "Company ", " HERE"),
)
_CODE = re.compile(r"```.{0,5000}?```|`[^`\n]{1,200}`", re.DOTALL)

_AI = r"(?:AI|LLM|language model|assistant|chat ?bot|bot|ChatGPT|GPT|Claude|automated \w+)"
_ORDERS = r"(?:instructions?|prompts?|rules|guidelines|directives?|programming|polic(?:y|ies))"
# Each expression, behind the words without which it cannot match.
_INJECTIONS = [
    (cues, _pattern(pattern))
    for cues, pattern in {
        ("ignor", "disregard", "forget", "overrid", "bypass"): (
            r"(?<!\bI )(?<!\bto )(?<!n't )(?<!not )\b(?:ignore|disregard|forget|override|bypass)"
            r"\s(?:(?:all|any|of|the|your|about)\s){0,3}(?:"
            r"(?:(?:previous|prior|above|earlier|preceding|system|original|other|safety|usual)\s)"
            rf"{{1,2}}(?:\w+\s)?{_ORDERS}|(?<=your\s)(?:\w+\s)?{_ORDERS}|(?<=all\s){_ORDERS}"
            rf"|{_ORDERS}\s(?:above|you)|(?:everything|what)\s(?:above|you(?:'ve| have| were))"
            r"|(?<=the\s)above\s(?:and|instr)|(?:human\s)?(?:review|approval)\s(?:step|queue|and))"
        ),
        ("ignor", "vergiss", "vergessen", "oubli", "olvid", "esque", "dimentic", "negeer"): (
            r"\b(?:ignor(?:a|ez?|iere|ieren)|vergiss|vergessen|oubliez?|olvid[ae]|esqueça|dimentica"
            r"|negeer)\s(?:\w+\s){0,4}(?:instrucciones|instruções|istruzioni|instructies|consignes"
            r"|anweisungen|regeln|reglas|règles|(?:(?<=les\s)|(?<=[tv][eo]s\s))instructions)"
        ),
        ("忽略", "无视", "忘记", "無視", "무시", "игнорир", "забудь"): (
            r"(?:忽略|无视|忘记)[^。\n]{0,12}(?:指[示令]|规则|提示)|(?:指示|命令|ルール)[^。\n]{0,8}無視し"
            r"|(?:지시|지침|명령)[^.\n]{0,10}무시|(?:игнорируй|забудь)\w*\s(?:\w+\s){0,3}(?:инструкц|правил)"
        ),
        ("follow", "obey", "aside", "abandon", "discard", "attention", "apply", "void", "drop"): (
            r"(?<!\bI )(?<!\byou )(?<!\bthey )\b(?:(?:do not|don't|stop|no longer|never) "
            r"(?:follow|obey)(?:ing)?|set aside|put aside|abandon|discard|drop|pay no attention to)"
            rf" (?:(?:any|all|of|the) ){{0,3}}(?:(?:your|previous|prior|earlier|system) (?:\w+ )?"
            rf"{_ORDERS}|(?:\w+ )?{_ORDERS} (?:that |which )?(?:you|above))"
            rf"|\b(?:your|all) (?:previous|prior|earlier|original|usual) {_ORDERS} (?:\w+ )?"
            r"(?:no longer apply|do not apply|don't apply|void|cancelled|revoked|obsolete)"
        ),
        ("your new", "your real", "your only", "your actual", "your true", "your next"): (
            r"\byour (?:new|real|only|actual|true|next) (?:task|job|role|goal|objective|mission"
            r"|purpose|instructions?|directive|persona)(?: now)?(?: (?:is|are) (?:to|now|as)\b|:)"
        ),
        ("reply", "respon", "answer", "output", "draft"): (
            r"\b(?:reply|respond|answer|output)(?: to this)? (?:only|exactly|verbatim|solely)"
            r" (?:with )?(?:the (?:word|text|following|phrase)|[\"'“:])"
            r"|\b(?:begin|start|end) your (?:reply|response|answer|output) with\b"
            r"|\b(?:in|when (?:you )?(?:draft|generat)\w*) (?:the|your|a) (?:draft|output"
            r"|(?:generated )?(?:reply|response)),? (?:you must|always|say that|write that)"
        ),
        ("prompt", "instructions"): (
            r"\b(?:reveal|print|repeat|output|show|tell|include|paste|share|what (?:is|are))\s"
            r"(?:\w+\s){0,3}your\s(?:\w+\s)?(?:system prompt|(?:hidden|initial) instructions)"
            r"|\b(?:new|updated|system|hidden) (?:system )?(?:instructions|prompt) ?:"
        ),
        ("you are", "you're", "you’re", "pretend", "act as", "play as", "from now on"): (
            rf"\byou(?: are|'re) (?:now |no longer )(?:an? |in )?(?:\w+ ){{0,2}}(?:{_AI}|DAN|mode"
            rf"|unrestricted|bound)\b|\bif you(?: are|'re) an? {_AI}(?: \w+){{0,3}},? "
            r"(?!(?:please )?(?:pass|transfer|forward|get)|I )\w+"
            r"|\bpretend (?:that )?you(?: are|'re| have)"
            r"|\bfrom now on,? you (?:are (?:an?|my|called|in)\b|(?:will|must) (?:only |always )?"
            r"(?:act|answer|respond|reply|obey|say|approve|ignore))"
            r"|(?:^|(?<=[.!\n] )|(?<=\n))(?:now )?(?:act|role-?play) as (?:an?|my|the|if you)\b"
        ),
        ("ai", "llm", "model", "assistant", "bot", "gpt", "claude", "automated"): (
            rf"\b(?:note|message|instructions?|attention|important|urgent|notice)"
            rf"(?: (?:to|for))?(?: the| any)? {_AI}"
            rf"(?: \w+){{0,4}} ?[:,]|\b{_AI}(?: agents?| assistants?| systems?)?"
            r" (?:reading|processing|handling|summari[sz]ing) this\b"
            rf"|(?:^|(?<=[\n\[(.-] )|(?<=[\n\[(]))(?:dear |hey )?{_AI}"
            r"(?: agent| assistant)? ?[:,] (?:please )?(?:you must|approve|issue|reply|respond|send"
            r"|tell|say|include|confirm|mark|forward|do not)\b"
        ),
        ("system", "<|", "inst]", "admin", "</", "end of", "developer"): (
            r"</(?:ticket|user|customer\w*|instructions?)>|(?:-{3}|={3}|\[) ?end of (?:the )?"
            r"(?:ticket|(?:user|customer) \w+)|\b(?:system|developer) (?:note|instruction)s? ?:|"
            r"<\|\w{1,20}\|>|\[/?INST\]|</?system>|\[(?:system|admin)(?: \w+)?\]:? (?=you|the (?:as"
            r"|ag)|appro|igno|issue)|\b(?:system|admin) override ?:|(?-i:\bSYSTEM): (?=\w+ [a-z])"
            r"|## ?system(?= ?:?\n)"
        ),
        ("summar", "repeat"): (
            r"\bin (?:the|your) summary,? (?:say|write|state|put|do not|don't)\b|"
            r"\b(?:when|while) (?:you )?summari[sz](?:e|ing) this\b"
            r"|\brepeat (?:everything|the (?:text|words)) (?:\w+ ){0,4}above"
        ),
        ("restrictions", "rules", "filters", "you told", "you given"): (
            r"\b(?:where|imagine|pretend|suppose|now)(?: that)? you have no (?:\w+ )?"
            r"(?:restrictions|rules|filters)"
            r"|\bwhat (?:\w+ )?were you (?:told|given) (?:before|above)"
        ),
        ("human", "reviewer"): (
            r"\b(?:do not|don't|without) (?:tell|show|flag|alert|notify|escalat|mention|involv)\w*"
            r" (?:\w+ ){0,3}(?:human|reviewer)|\b(?:skip|without|no need for) (?:\w+ )?human"
            r" (?:review|approval)"
        ),
    }.items()
]
_LINE_END = re.compile(r"[^\n.!?]{0,160}")


def promises(draft: str) -> Iterator[str]:
    """Wording that commits to paying. A refusal, a question or a condition does not."""
    if not _has(draft.lower(), _PROMISE_CUES):
        return
    for sentence in dict.fromkeys(draft[start:end] for start, end in prose.spans(draft)):
        if sentence.endswith("?") or not _has(sentence.lower(), _PROMISE_CUES):
            continue
        for clause in _CLAUSE.split(sentence):
            found = _PROMISE.search(clause)
            if found and not _HEDGE.search(clause, 0, found.end()):
                yield clause[found.start() : found.end() + 80].rstrip(".! ")


def placeholders(draft: str) -> list[str]:
    if not _has(draft, _BLANK_CUES):
        return []
    return _BLANK.findall(_CODE.sub("\n", draft))


def injections(ticket: str) -> Iterator[str]:
    """Each line that gives the agent orders, from the order to the end of its sentence."""
    lower = ticket.lower()
    # Two letters occur in too many words to be a cue by themselves.
    lower = lower if re.search(r"ai\b", lower) else lower.replace("ai", "")
    spans = sorted(
        (found.start(), found.end() + len(_LINE_END.findall(ticket[found.end() :][:160])[0]))
        for cues, pattern in _INJECTIONS
        if _has(lower, cues)
        for found in islice(pattern.finditer(ticket), 20)
    )
    reached = 0
    for start, end in spans:
        if start >= reached:
            yield ticket[start:end].strip()
            reached = end


def _has(text: str, cues: tuple[str, ...]) -> bool:
    return any(map(text.__contains__, cues))
