"""What the matcher knows about words before it has seen any list."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from kyb.screening.matching.spelling import sound

NameKind = Literal["person", "company"]
WordClass = Literal["filler", "loose", "place", "generic", "syllable", "patronymic", "number", "distinctive"]

_GROUPS: dict[str, WordClass] = {
    "generic": "generic",
    "syllables": "syllable",
    "places": "place",
    "loose": "loose",
    "fillers": "filler",
}
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th|y|i|ya)")
_PATRONYMIC = re.compile(r"(\w{3,}?)(?:[aeio]|ye)[uvw](?:(i[tc]\w{0,3}|ych|icz)|na)")
_VOWEL = re.compile("[aeiou]")
_SHORTEST_CUT = 4


@dataclass(frozen=True)
class Vocabulary:
    """The groups are explained in company_words.toml and person_words.toml."""

    classes: dict[str, WordClass]
    synonyms: dict[str, str]
    stems: dict[str, str]
    phrases: dict[tuple[str, ...], str]
    bodies: frozenset[str]


@lru_cache(maxsize=50_000)
def standard(word: str, kind: NameKind) -> str:
    """The one word that stands for this one and for all its synonyms."""
    known = vocabulary(kind)
    if word in known.synonyms:
        return known.synonyms[word]
    if kind == "person":
        return _standard_name(word)
    if ordinal := _ORDINAL.fullmatch(word):
        return ordinal[1]
    beginnings = (word[:end] for end in range(len(word), _SHORTEST_CUT - 1, -1))
    return next((known.stems[start] for start in beginnings if start in known.stems), word)


@lru_cache(maxsize=50_000)
def word_class(word: str, kind: NameKind) -> WordClass:
    classes, meaning = vocabulary(kind).classes, standard(word, kind)
    if found := classes.get(word) or classes.get(meaning):
        return found
    if meaning.isdecimal():
        return "number"
    return "patronymic" if kind == "person" and meaning.endswith(("ovich", "ovna")) else "distinctive"


def _standard_name(word: str) -> str:
    by_sound = _names_by_sound()
    if len(word) >= _SHORTEST_CUT and sound(word) in by_sound:
        return by_sound[sound(word)]
    if patronymic := _PATRONYMIC.fullmatch(word):
        # Uladzimiravich and Volodymyrovych are both the son of a Vladimir.
        root = sound(patronymic[1])
        father = by_sound.get(root) or by_sound.get(f"{root}i") or by_sound.get(f"{root}o") or patronymic[1]
        return father.rstrip("iy") + ("ovich" if patronymic[2] else "ovna")
    return word


@cache
def _names_by_sound() -> dict[str, str]:
    known = vocabulary("person")
    common = {word: word for word, group in known.classes.items() if group != "filler"}
    return {sound(word): meaning for word, meaning in (common | known.synonyms).items()}


@cache
def vocabulary(kind: NameKind) -> Vocabulary:
    data = tomllib.loads(Path(__file__).with_name(f"{kind}_words.toml").read_text(encoding="utf-8"))
    lines = [line.split() for line in data["synonyms"].splitlines()]
    meanings = {word: line[0] for line in lines for word in line}
    classes: dict[str, WordClass] = {line[0]: "generic" for line in lines if kind == "person"}
    for group, name in _GROUPS.items():
        classes |= dict.fromkeys(data.get(group, "").split(), name)
    known = {word: meanings.get(word, word) for word in (*classes, *meanings) if word.isalnum()}
    return Vocabulary(
        classes=classes,
        synonyms=(_abbreviations(known) if kind == "company" else {}) | known,
        stems={word[:-1]: meaning for word, meaning in meanings.items() if word.endswith("*")},
        phrases={tuple(word.split("_")): meaning for word, meaning in meanings.items() if "_" in word},
        bodies=frozenset(data.get("bodies", "").split()),
    )


def _abbreviations(known: dict[str, str]) -> dict[str, str]:
    """Each long word with its vowels left out, as in `srvces`."""
    return {
        word[0] + _VOWEL.sub("", word[1:], count): meaning
        for word, meaning in known.items()
        if len(word) >= 8
        for count in range(5)
    }
