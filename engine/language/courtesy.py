"""Sentences that are there to be polite, and that state and ask nothing."""

import re

from engine.language.words import COMMON, words

_POLITE = """
advance afternoon answer apologies apologise apologize appreciate appreciated asap ask assist
assistance assistant back bother bothering contact contacting day doing else email enquiry evening
feel find finds forward free get getting glad good grateful great happy hear hearing help helps
hesitate hope inconvenience know look looking lovely mail many message morning need nice one out
patience possible query question questions quick reach reaching reply response soon sorry time
touch trouble unclear understanding week weekend welcome well write writing afraid always bearing
cheers choosing confusion custom customer enjoy feedback folks guys hassle hoping letting lot luck
pleasure rest sincere taking team truly valued wish wonderful
"""
POLITE = frozenset(_POLITE.split()) | COMMON

_CUE = re.compile(
    r"\b(?:thank|sorry|apolog|hope|appreciat|grateful|glad|happy to|let (?:me|us) know|feel free"
    r"|hesitate|forward to|get back|quick (?:one|question)|unclear|(?:can|could) you help"
    r"|please help|have a (?:good|great|nice|lovely|wonderful)|enjoy (?:the|your)"
    r"|good luck|how are you)",
    re.I,
)
# A problem or a question can be put in polite words alone: "Sorry, I did not get your email."
_MEANS_MORE = re.compile(
    r"\b(?:no|not|cannot|but|still|yet|why|where|when|what|which|who|how(?! are you))\b|n['’]t\b"
    r"|(?<!feel )\bfree\b|\b(?:I|we) need (?!(?:some |your )?(?:help|assistance))"
    r"|\b(?:it|them|this|that) back\b|\bhaving trouble\b",
    re.I,
)
_HARMLESS = re.compile(r"(?:not|n['’]t) hesitate|when you can|when possible", re.I)
_ASKS_NOTHING = re.compile(
    r"(?:you (?:please )?(?:help|assist)(?: me| us)?(?: out| with this)?(?:,? please)?"
    r"|how are you\b.*)\W*$",
    re.I,
)


def is_courtesy(sentence: str) -> bool:
    if not (_CUE.search(sentence) and POLITE.issuperset(words(sentence))):
        return False
    is_question = "?" in sentence and not _ASKS_NOTHING.search(sentence)
    return not (is_question or _MEANS_MORE.search(_HARMLESS.sub("", sentence)))
