"""Reads a sentence for its adverse terms, and for whether it asserts, doubts or denies them."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from anyascii import anyascii

Stance = Literal["asserted", "possible", "denied"]

_SYLLABLE = re.compile("[\u3400-\u9fff\uac00-\ud7a3]")
_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "St", "No", "Co", "Sp", "[A-Za-z]")
_SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
    + r"""(?:(?<=[.!?])|(?<=[.!?]["”’)]))\s+(?![a-z(\s])|(?<=。)|(?<![a-z,])\n\s*|\n\s*(?![a-z\s])"""
)


@dataclass(frozen=True)
class Reading:
    topics: frozenset[tuple[str, Stance]]
    stems: frozenset[tuple[str, Stance]]
    """Its other content words."""
    reversed: bool
    """Whether it tells of an acquittal, a dropped case or a victim."""

    @property
    def is_adverse(self) -> bool:
        return any(stance != "denied" for _, stance in self.topics)

    @property
    def content(self) -> set[str]:
        return {term for term, _ in self.topics | self.stems}


def plain(text: str) -> str:
    """ASCII words with one space between them, in their own case."""
    spelled = text if text.isascii() else anyascii(_SYLLABLE.sub(r" \g<0> ", text))
    return " ".join(re.findall("[A-Za-z0-9]+", spelled.replace("&", " and ")))


def sentence_spans(text: str) -> list[tuple[int, int]]:
    breaks = list(_SENTENCE_END.finditer(text))
    spans = zip([0, *(it.end() for it in breaks)], [*(it.start() for it in breaks), len(text)], strict=True)
    return [(start, end) for start, end in spans if text[start:end].strip()]


def read(words: str) -> Reading:
    """Takes `plain` text, without the company's name, which may itself hold an adverse term."""
    marked = _markers().sub(lambda found: f"#{found.lastgroup}", phrases("harmless").sub("", words.lower()))
    clauses = [_read_clause(clause.split()) for clause in marked.split("#clause_breaks")]
    return Reading(
        topics=frozenset(topic for clause in clauses for topic in clause.topics),
        stems=frozenset(stem for clause in clauses for stem in clause.stems),
        reversed=any(clause.reversed for clause in clauses),
    )


def aggravations(words: str) -> set[str]:
    """Takes `plain` text."""
    kinds = _vocabulary()["aggravations"].items()
    return {kind for kind, patterns in kinds if re.search(rf"\b(?:{'|'.join(patterns)})\b", words.lower())}


@cache
def phrases(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(_vocabulary()[name])})\b")


@cache
def fillers() -> frozenset[str]:
    return frozenset(_vocabulary()["fillers"].split())


def _read_clause(tokens: list[str]) -> Reading:
    topics: list[tuple[str, Stance]] = []
    stems: list[tuple[str, Stance]] = []
    stance: Stance = "asserted"
    is_reversed = False
    for token in tokens:
        if token == "#negations":
            stance = "denied"
        elif token == "#hedges":
            stance = "denied" if stance == "denied" else "possible"
        elif token == "#reversals":
            is_reversed, stance = stance == "asserted", "asserted"
        elif token.startswith("#"):
            topics.append((token[1:], stance))
        elif token not in fillers() and token.isalpha():
            stems.append((re.sub("(?<=...)(ing|ed|es|e|s)$", "", token)[:5], stance))
            stance = "asserted"
    return Reading(_weighed(topics, is_reversed), frozenset(stems), is_reversed)


def _weighed(topics: list[tuple[str, Stance]], is_reversed: bool) -> frozenset[tuple[str, Stance]]:
    """In a clause about a suspicion, with nothing decided, the conduct is only possible."""
    if is_reversed:
        return frozenset((topic, "denied") for topic, _ in topics)
    vocabulary = _vocabulary()
    asserted = {topic for topic, stance in topics if stance == "asserted"}
    undecided = asserted & vocabulary["suspicions"].keys() and not asserted & vocabulary["decisions"].keys()
    doubted = asserted & vocabulary["conduct"].keys() if undecided else set()
    return frozenset((topic, "possible" if topic in doubted else stance) for topic, stance in topics)


@cache
def _markers() -> re.Pattern[str]:
    """The first group to match wins, so `not guilty` is a reversal and not a negation."""
    words = _vocabulary()
    groups = {
        "reversals": words["reversals"],
        **words["decisions"],
        **words["suspicions"],
        **words["conduct"],
    }
    groups |= {name: words[name] for name in ("negations", "hedges", "clause_breaks")}
    named = (f"(?P<{name}>{'|'.join(patterns)})" for name, patterns in groups.items())
    return re.compile(rf"\b(?:{'|'.join(named)})\b")


@cache
def _vocabulary() -> dict[str, Any]:
    return tomllib.loads((files("kyb.research") / "vocabulary.toml").read_text("utf-8"))
