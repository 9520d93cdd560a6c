"""Whether a person or a machine seems to have written a text, where its headers leave doubt."""

import re

OPENING = 600  # Characters. A machine says so at the start, while any mail may have a footer.

_NOTICE = re.compile(
    r"\bautomat\w+ (\w+ )?(message|e-?mail|reply|response|notification|nachricht|antwort)"
    r"|automatically generated|(message|réponse|mensaje|respuesta|messaggio) autom[aá]ti"
    r"|received your (support )?(request|message|e-?mail|[ei]nquiry|ticket)"
    r"|\b(request|ticket|case|incident)\b.{0,40}\b(been|was|is) (received|created|opened|logged"
    r"|solved|resolved|closed)|request received|rate (the|our|your) (support|service|experience)"
    r"|(get back to you|respond|reply|be in touch) (within|shortly|as soon as (we can|possible))"
    r"|melden uns (in kürze|schnellst|so schnell)"
    r"|anfrage.{0,40}(eingegangen|erhalten)|reçu votre (demande|message)"
    r"|recibido [ts]u (solicitud|mensaje)"
    r"|out of (the )?office|on (annual |parental )?leave|(away|on vacation|on holiday) (until|from)"
    r"|abwesend|nicht im büro|suis (actuellement )?(absent|en congé)|fuera de la oficina"
    r"|fuori (ufficio|sede)|fora do escritório|ben (momenteel )?afwezig",
    re.I,
)
_MASS_MAIL = re.compile(
    r"unsubscribe|opt[- ]out|(manage|update) (your )?(e-?mail )?preferences|abmelden|abbestellen"
    r"|désinscri|désabonn|darse de baja|disiscri|afmelden|in (your|a) browser",
    re.I,
)
_FIRST_PERSON = re.compile(
    r"\bI\b(?!\.)|\b(?!My [A-Z])(?i:my|ich|meine?[mnr]?|je|j['’]ai|mon|mi|mis|necesito|quiero"
    r"|mi[ao]|vorrei|meu|minha|ik|mijn|jag|jeg|moje?|я|мой|моя)\b"
)
# A shop may ask for things too, but only a customer says these.
_CLAIM = re.compile(
    r"\b(?<!track )(?<!view )(?!(?-i:My [A-Z]))"
    r"((my|meine?[mnr]?|mon|ma|mi|mi[ao]|meu|minha|mijn) (order|parcel|package|money|card|refund"
    r"|invoice|bestellung|paket|geld|commande|colis|argent|pedido|paquete|dinero|ordine"
    r"|pacco|encomenda|bestelling|pakket)|(refund|charged?|billed|send) me (back|twice|for|again)"
    r"|please (refund|resend)|refund me|I (was|have been|got) (charged|billed)"
    r"|I (never|ordered|paid|already paid)|bitte erstatten|remboursez)\b",
    re.I,
)
_REQUEST = re.compile(
    r"\b((can|could|would) you (?!rate|take a|spare)|(i|we) (still |also )?(need|want|ordered)\b"
    r"|please (send|resend|cancel|refund|replace|correct|advise)\b(?! (your|any|all|it to|an e))"
    r"|(refund|replacement|invoice),? please|our (order|invoice|delivery|parcel)\b|where is\b"
    r"|arrived (broken|damaged)|(not|n['’]t|never) arrived|(charged|billed) twice"
    r"|könn(t?en sie|tet ihr)\b(?= (mir|uns|bitte))|bitte (senden|schicken) sie (mir|uns)"
    r"|(ich|wir) (brauchen?|benötigen?|möchten?)\b|unsere bestellung|pou(v|rri)ez-vous"
    r"|notre commande|podrían?\b|nuestro pedido|potete|potreste|nostro ordine|kunt u (mij|ons)"
    r"|onze bestelling)|ますか|ませんか|请问",
    re.I,
)


def is_notice(text: str) -> bool:
    """Whether it opens as a receipt or an absence note does. Those ask for nothing."""
    return _says(_NOTICE, text[:OPENING].split("\n\n"))


def is_mass_mail(text: str) -> bool:
    """Whether it offers to unsubscribe. A customer may ask for that too."""
    return _says(_MASS_MAIL, text.split("\n"))


def is_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text[:OPENING]))


def is_personal(text: str) -> bool:
    """People speak of themselves, and ask for things."""
    return is_first_person(text) or bool(_REQUEST.search(text[:OPENING]))


def is_claim(text: str) -> bool:
    return bool(_CLAIM.search(text))


def _says(phrase: re.Pattern[str], pieces: list[str]) -> bool:
    return any(phrase.search(each) and not _REQUEST.search(each) for each in pieces)
