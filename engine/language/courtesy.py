"""Sentences that are there to be polite, and that state and ask nothing."""

import re

from engine.language.words import COMMON, words

_POLITE = """
advance afternoon answer apologies apologise apologize appreciate appreciated asap ask assist
assistance assistant back bother bothering contact contacting day doing else email enquiry evening
feel find finds forward free get getting glad good grateful great happy hear hearing help helps
hesitate hope inconvenience know look looking lovely mail many message morning need nice one out
patience possible query question questions quick reach reaching reply response soon sorry time
touch trouble unclear understanding week weekend welcome well write writing
"""
POLITE = frozenset(_POLITE.split()) | COMMON

_CUE = re.compile(
    r"\b(?:thank|sorry|apolog|hope|appreciat|grateful|glad|happy to|let (?:me|us) know|feel free"
    r"|hesitate|forward to|get back|quick (?:one|question)|unclear|(?:can|could) you help"
    r"|please help|have a (?:good|great|nice|lovely))",
    re.I,
)


def is_courtesy(sentence: str) -> bool:
    return bool(_CUE.search(sentence)) and POLITE.issuperset(words(sentence))
