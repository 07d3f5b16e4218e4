"""Reads one sentence by keywords: is it adverse to the company, of what category, and at what stage?"""

import re
from functools import lru_cache
from typing import NamedTuple, cast

from kyb.domain.run.finding import CATEGORIES, STAGES, Category, Stage
from kyb.research.text import stem
from kyb.research.vocabulary import COMPANY, cue, cue_pairs, fillers, phrases, table

_ADVERSE_ROLES = ("upheld", "punished", "accused")


class KeywordReading(NamedTuple):
    topics: frozenset[str]
    """The categories and stages of the terms that stand against the company."""
    excuse: str | None
    """Why its other adverse terms do not: `denied`, or the company's role, such as `victim`."""
    category: Category
    stage: Stage

    @property
    def is_adverse(self) -> bool:
        return bool(self.topics)

    @property
    def rank(self) -> tuple[int, int]:
        """Sorts the furthest stage first, and then the gravest category."""
        return -STAGES.index(self.stage), CATEGORIES.index(self.category)


@lru_cache(maxsize=4096)
def read(words: str) -> KeywordReading:
    """Takes `plain` text with `@` for the company's name, which may itself hold an adverse term."""
    text = _without_innocent_phrases(words.lower())
    topics: set[str] = set()
    excuse = None
    role = "accused"
    for clause in map(str.strip, phrases("clause_breaks").split(text)):
        standing, denied = _topics(clause)
        if standing:
            # A clause that does not name the company goes on with the role of the one before.
            role = _role(clause) or ("accused" if COMPANY in clause else role)
            if role in _ADVERSE_ROLES:
                topics |= standing
            else:
                excuse = role
        elif denied:
            excuse = excuse or "denied"
    return KeywordReading(frozenset(topics), excuse, _category(topics, text), _stage(topics, text))


def content(words: str) -> set[str]:
    """What `plain` text speaks of: the stems of its words, and the topics of its terms."""
    text = words.lower()
    stems = {stem(word) for word in text.split() if word.isalpha() and word not in fillers()}
    return stems | {f"#{topic}" for topic, _ in _terms(text)}


def _without_innocent_phrases(text: str) -> str:
    marked = phrases("countering").sub("#", text)
    if not phrases("lapses").search(marked):
        text = marked.replace("#", "")
    return " ".join(phrases("harmless").sub("", text).split())


def _terms(text: str) -> list[tuple[str, re.Match[str]]]:
    patterns = table("conduct") | table("proceedings")
    return [(topic, term) for topic, pattern in patterns.items() for term in pattern.finditer(text)]


def _cued_terms(clause: str) -> list[tuple[str, re.Match[str]]]:
    """Words that are adverse only because another cue stands in the same clause."""
    if cue("friendly").search(clause):
        return []
    terms = []
    for lead, partners in cue_pairs().items():
        if lead_found := cue(lead).search(clause):
            found = (term for partner in partners for term in cue(partner).finditer(clause))
            terms += [("other", term) for term in found if term.span() != lead_found.span()]
    return terms


def _topics(clause: str) -> tuple[set[str], set[str]]:
    """Those that the clause states, and those that it denies."""
    terms = _terms(clause) or _cued_terms(clause)
    # With the terms blanked out, "never convicted of fraud" denies the fraud as well.
    bare = clause
    for _, term in terms:
        bare = bare[: term.start()] + " " * len(term[0]) + bare[term.end() :]
    standing, denied = set(), set()
    for topic, term in terms:
        before = bare[: term.start()]
        if _ends_with("negations", before):
            denied.add(topic)
        elif topic in STAGES and _ends_with("hedges", before):
            standing.add("alleged")
        else:
            standing.add(topic)
    return standing, denied


def _ends_with(kind: str, text: str) -> bool:
    """Whether nothing but fillers follows such a phrase."""
    rests = (text[found.end() :].split() for found in phrases(kind).finditer(text))
    return any(set(rest) - {COMPANY} <= fillers() for rest in rests)


def _role(clause: str) -> str | None:
    return _first_match("roles", clause)


def _category(topics: set[str], text: str) -> Category:
    """The gravest that a term names, or else one that the other words hint at."""
    named: Category = next((category for category in CATEGORIES if category in topics), "other")
    if named in ("crime", "other") and (hinted := _first_match("category_hints", text)):
        is_vaguer = named == "crime" and hinted in ("regulatory", "lawsuit")
        return named if is_vaguer else cast(Category, hinted)
    return named


def _stage(topics: set[str], text: str) -> Stage:
    """The furthest that a term names. Conduct that is merely told is alleged."""
    if reached := [stage for stage in STAGES if stage in topics]:
        return reached[-1]
    return cast(Stage, _first_match("stage_hints", text) or "alleged")


def _first_match(name: str, text: str) -> str | None:
    return next((row for row, pattern in table(name).items() if pattern.search(text)), None)
