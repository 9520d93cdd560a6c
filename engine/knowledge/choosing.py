"""Which passages `builtin` may write into a reply. Search only says which come closest.

It has no language model to notice a wrong passage, so whatever is doubtful becomes a suggestion.
docs/search.md says how the thresholds were chosen, and what they achieve.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from engine.domain.knowledge import Passage
from engine.knowledge.ranking import MULTILINGUAL_MARGIN, UNRELATED, Hit, Ranking, distinct, merge
from engine.language.courtesy import POLITE
from engine.language.languages import ENGLISH, language_of
from engine.language.words import stem, telling, words

RIVALS = 10  # A passage is trusted as far as it leads the last of these many.
LEAD_WEIGHT = 0.5
ENOUGH_WORDS = 4  # Fewer telling words than these prove less.
DOUBT_PER_WORD = 0.02
SURE_BY_MEANING = 0.93
SURE_BY_WORDS = 0.68
SAME_WORDS = 0.85  # A question this like a heading or an example is sure in any language.
LISTED_PHRASE_BONUS = 0.2
PHRASE_WORDS = 5  # With a longer piece, a heading is a sentence and not a list.
SAME_TOPIC = 0.5  # A second question this similar to a chosen passage may be answered by it.
FAMILIAR = 0.65  # A message this similar to an example is understood as a whole.
NEAR_MISS = 0.35
SUGGESTIONS = 3

_PHRASE_END = re.compile(r"[,;?/]| or ")
_NEGATION = re.compile(r"n['’]?t\b|\b(?:no|not|never|cannot|unable)\b", re.I)
_DENIED = re.compile(
    r"\b(?:do|am|was|were)(?: not|n['’]?t) (?:(?:want|wish|need|trying|asking) to )?(\w+)", re.I
)
_TRIED = re.compile(r"\b(?:tried|already)\b", re.I)
_POINTS_BACK = re.compile(r"\b(?:it|this|that|these|those|them|there)\b", re.I)
# A question of these words alone, such as "What should I do next?", has no topic of its own.
_GENERAL = """
advice advise check explain fix go going happen happened idea long mean next ok option recommend
sort suggest suggestion take tell tip way wrong
"""
_NO_TOPIC = {stem(word) for word in (*POLITE, *_GENERAL.split())}


@dataclass(frozen=True, slots=True)
class Choice:
    answers: list[Hit]  # In the order of the questions.
    unanswered: list[str]  # Questions that these answers leave open.
    suggestions: list[Hit]


def choose(rankings: Sequence[Ranking]) -> Choice:
    """`rankings` begins with that of the whole message."""
    said = [each.part.text for each in rankings[1:] or rankings]
    sure = {each.part: hit for each in rankings if (hit := _sure(each, said))}
    questions = [each for each in rankings if each.part.asks and _has_topic(each.part.text)]
    if len(questions) < 2 and _is_in_doubt(rankings[0]):
        sure = {part: hit for part, hit in sure.items() if not hit.match}
    chosen = distinct(sure[each.part] for each in questions if each.part in sure)
    whole = sure.get(rankings[0].part)
    if whole and whole.match and len(questions) < 2:  # Examples are whole messages too.
        chosen = [whole]
        if len(sure) == 1:  # No sentence is sure alone, so the question has had its part in this.
            questions = [each for each in questions if not _among(whole, each.hits[:SUGGESTIONS])]
    stated = sorted(sure.values(), key=lambda hit: -hit.passage.score)
    if not chosen:  # What is only stated may be the problem, or just the story around a question.
        fitting = (h for h in stated if not questions or any(_is_near(q, h) for q in questions))
        chosen = list(fitting)[:1]
    answered = [part.text for part, hit in sure.items() if part.asks and _among(hit, chosen)]
    left = [each for each in questions if not _is_met(each, chosen, answered)]
    near = merge(left if chosen else rankings, RIVALS) if left or not chosen else []
    near = distinct([*chosen, *(hit for hit in near if _is_near_miss(hit)), *stated])[len(chosen) :]
    return Choice(chosen, [each.part.text for each in left], near[:SUGGESTIONS])


def _is_in_doubt(whole: Ranking) -> bool:
    """Whether the message is like earlier ones, and yet no answer is sure.

    Its story has then not drowned the question but changed it, so no sentence may decide alone.
    """
    matches = [hit.match for hit in whole.hits if hit.match]
    is_familiar = whole.by_meaning and any(each.nearest >= FAMILIAR for each in matches)
    return is_familiar and not any(each.is_sure for each in matches)


def _sure(ranking: Ranking, message: list[str]) -> Hit | None:
    found = next((hit for hit in ranking.hits[:RIVALS] if _is_sure(ranking, hit)), None)
    return None if found and any(_rules_out(each, found.passage) for each in message) else found


def _is_sure(ranking: Ranking, hit: Hit) -> bool:
    """An answer with examples is judged by those, and any other passage by its own text."""
    if hit.match:
        is_repeat = hit.match.nearest >= SAME_WORDS
        return hit.match.is_sure and (is_repeat or _knows_language(ranking, hit.passage))
    if _without_numbers(ranking.part.text) in map(_without_numbers, _listed_phrases(hit.passage)):
        return True
    if hit is not ranking.hits[0]:
        return False
    if not _knows_language(ranking, hit.passage):
        is_question = hit.passage.title.endswith("?")  # Its commas part clauses, and list nothing.
        return _repeats_heading(ranking) if is_question else _says_listed_phrase(ranking)
    if ranking.by_meaning:
        needed = SURE_BY_MEANING + (MULTILINGUAL_MARGIN if ranking.is_multilingual else 0)
        return _by_meaning(ranking) >= needed or _says_listed_phrase(ranking)
    return _by_words(ranking) >= SURE_BY_WORDS


def _knows_language(ranking: Ranking, passage: Passage) -> bool:
    """To an English model, and to our common words, all texts in another language look alike."""
    languages = map(language_of, (ranking.part.text, passage.title, passage.text))
    return ranking.is_multilingual or set(languages) <= {"", ENGLISH}


def _repeats_heading(ranking: Ranking) -> bool:
    said, heading = set(words(ranking.part.text)), set(words(ranking.hits[0].passage.title))
    return len(said & heading) > SAME_WORDS * max(len(said), len(heading))


def _by_meaning(ranking: Ranking) -> float:
    best, *rivals = [hit.passage.score for hit in ranking.hits[:RIVALS]]
    lead = best - (rivals[-1] if len(rivals) == RIVALS - 1 else UNRELATED)
    words_short = max(0, ENOUGH_WORDS - len(_topic_words(ranking.part.text)))
    return best + LEAD_WEIGHT * lead - DOUBT_PER_WORD * words_short


def _by_words(ranking: Ranking) -> float:
    """How much of the heading was said, how much of what was said is there, and the lead."""
    passage, said = ranking.hits[0].passage, _topic_words(ranking.part.text)
    shared = len(said & _topic_words(f"{passage.title} {passage.text}"))
    phrases = map(_topic_words, _PHRASE_END.split(passage.title))
    named = max(len(each & said) / max(2, len(each)) for each in phrases)
    signs = named, shared / max(1, len(said)), min(1, shared / ENOUGH_WORDS), _word_lead(ranking)
    return fmean(signs) + LISTED_PHRASE_BONUS * _says_listed_phrase(ranking)


def _listed_phrases(passage: Passage) -> list[str]:
    """An author who lists several phrases in a heading has named the words that customers use."""
    phrases = [each for each in _PHRASE_END.split(passage.title) if each.strip()]
    is_list = all(len(words(each)) <= PHRASE_WORDS and telling(each) for each in phrases)
    return phrases if is_list and len(phrases) > 1 and not passage.answer else []


def _says_listed_phrase(ranking: Ranking) -> bool:
    said = _topic_words(ranking.part.text)
    phrases = map(_topic_words, _listed_phrases(ranking.hits[0].passage))
    return any(len(each) > 1 and each <= said for each in phrases) and _word_lead(ranking) > 0.5


def _word_lead(ranking: Ranking) -> float:
    best, *rivals = [hit.bm25 for hit in ranking.hits[:5]]
    return 1 - sum(rivals) / 4 / best if best else 0


def _rules_out(sentence: str, passage: Passage) -> bool:
    """Similar words can deny what a heading names, or say that its advice has already failed."""
    denied = {stem(word.lower()) for word in _DENIED.findall(sentence)}
    if denied & _topic_words(passage.title) and not _NEGATION.search(passage.title):
        return True
    advice = _topic_words(sentence) & _topic_words(passage.text)
    return bool(_TRIED.search(sentence)) and len(advice) > 1


def _is_near(question: Ranking, hit: Hit) -> bool:
    """Words alone cannot show that a question is about something else."""
    near = [each for each in question.hits[:SUGGESTIONS] if _is_near_miss(each)]
    return _among(hit, near) or not question.by_meaning


def _is_near_miss(hit: Hit) -> bool:
    return hit.passage.score >= NEAR_MISS


def _is_met(question: Ranking, chosen: list[Hit], answered: list[str]) -> bool:
    """Whether it repeats an answered question, as a subject does, or only goes on about it."""
    if any(_topic_words(question.part.text) <= _topic_words(each) for each in answered):
        return True
    if not (question.hits and _among(question.hits[0], chosen)):
        return False
    best, asked = question.hits[0].passage, _topic_words(question.part.text) - _NO_TOPIC
    if question.by_meaning:
        return best.score >= SAME_TOPIC
    return len(asked & _topic_words(f"{best.title} {best.text}")) > len(asked) / 2


def _has_topic(question: str) -> bool:
    own = _topic_words(question) - _NO_TOPIC
    return len(own) > bool(_POINTS_BACK.search(question))


def _topic_words(text: str) -> set[str]:
    return {word for word in telling(text) if not any(map(str.isdigit, word))}


def _without_numbers(text: str) -> list[str]:
    return [word for word in words(text) if word.isalpha()]


def _among(hit: Hit, others: list[Hit]) -> bool:
    return len(distinct([*others, hit])) == len(others)
