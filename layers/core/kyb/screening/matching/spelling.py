"""How alike two words are, allowing for romanisation and slips of the hand."""

import re
import tomllib
from collections.abc import Callable
from functools import cache, lru_cache, partial
from pathlib import Path

from rapidfuzz.distance import OSA, Indel, LCSseq, Prefix

SAME_SOUND = 0.96
STEM_LENGTH = 5
_OTHER_ROMANISATION = 0.93
_SAME_STEM = 0.8
_LEAST_ALIKE = 0.7
# Sounds with fewer of their letters in common than this are not worth a closer look.
_UNRELATED = 0.5

# Letters that one English spelling writes where another writes the key.
_SPELLINGS = {
    "x": "shch sch sh",
    "c": "tsch tch ch",
    "h": "kh",
    "j": "dzh dj zh",
    "z": "ts tz",
    "k": "ck q",
    "ks": "x",
    "f": "ph",
    "g": "gh",
    "t": "th",
    "d": "dh",
    "v": "w",
    "u": "ou oo",
    "i": "ee y",
}
_KEYS = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_KEYS |= {"c": "k", "ce": "se", "ci": "si", "cy": "si", "off$": "ov", "eff$": "ev"}
_SPELLING = re.compile("|".join(sorted(_KEYS, key=len, reverse=True)))
# The first of a doubled letter, the y of Yevgeny and Sergeyev, and the h of Abdullah.
_UNHEARD = re.compile(r"([a-z])(?=\1)|i(?<![^aeiou]i)(?=e)|h(?<=\w\w[ae]h)$")
_CLOSE_LETTERS = str.maketrans("eoz", "ius")
_LETTER_CLASSES = str.maketrans("eiougpdzcjxf", "aaaakbtssssv")
_CONSONANT_CLASSES = str.maketrans("gpdzcjx", "kbtssss", "aeioufv")
# Such a script has one letter for w, o and u, and one for y, e and i.
_LONG_VOWELS = str.maketrans("voe", "uui")
_NO_VOWELS = str.maketrans("", "", "aiu")
_DOUBLE = re.compile(r"([a-z])(?=\1)")
# What an edit costs when it shows in a word's sound, and in each of the three outlines that blur it further.
_EDIT_COSTS = (0.2, 0.25, 0.25, 0.3)
_OTHER_FIRST_LETTER = 0.4

Outlines = tuple[str, str, str, str]


@lru_cache(maxsize=50_000)
def sound(word: str) -> str:
    """One key for Yevgeniy and Evgeny, or Qasim and Kassim."""
    spelt = _SPELLING.sub(lambda found: _KEYS.get(found[0]) or _KEYS[f"{found[0]}$"], word)
    return _UNHEARD.sub("", spelt)


@lru_cache(maxsize=50_000)
def sounds(word: str) -> tuple[str, ...]:
    """Its sound in English, then in each other language that would read it differently."""
    any_rule, readers = _romanisations()
    if not any_rule.search(word):
        return (sound(word),)
    readings = dict.fromkeys([word] + [read(word) for read in readers])
    return tuple(dict.fromkeys(map(sound, readings)))


@lru_cache(maxsize=50_000)
def consonants(key: str) -> str:
    """What is left of a sound in a script that writes no vowels, or voices its consonants differently."""
    return _DOUBLE.sub("", key.translate(_CONSONANT_CLASSES)).removesuffix("h")


def differ_by_unwritten_vowels(word: str, other: str) -> bool:
    """As `mhmd` and Mohammad do, but not `mhmwd` and Mohammad."""
    if _without_vowels(word) != _without_vowels(other):
        return False
    bare, full = sorted((sound(each).translate(_LONG_VOWELS) for each in (word, other)), key=len)
    # A word's first a may only carry another vowel.
    written = bare.removeprefix("a")
    # A vowel that begins a word is always written, and so is the -ov that ends one.
    same_ends = (bare[:1] in "aiu") == (full[:1] in "aiu") and (bare.endswith("u") or not full.endswith("uu"))
    return same_ends and LCSseq.similarity(written, full) == len(written)


@lru_cache(maxsize=50_000)
def _without_vowels(word: str) -> str:
    return sound(word).translate(_LONG_VOWELS).translate(_NO_VOWELS)


def likeness(word: str, listed: str) -> float:
    """From 1 for the same word down to 0 for unrelated ones. Numbers are equal or unrelated."""
    if word == listed:
        return 1.0
    if word.isdecimal() or listed.isdecimal() or len(word) == len(listed) == 1:
        return 0.0
    keys, listed_key = sounds(word), sound(listed)
    if keys[0] == listed_key:
        return SAME_SOUND
    for key in keys:
        if Indel.normalized_similarity(key, listed_key) >= _UNRELATED:
            break
    else:
        return 0.0
    if not set(keys).isdisjoint(sounds(listed)):
        return _OTHER_ROMANISATION
    listed_outlines = _outlines(listed_key)
    cost = min([_distance(_outlines(key), listed_outlines) for key in keys])
    if OSA.distance(word, listed, score_cutoff=1) == 1:
        # People rarely slip on the first letter.
        cost = min(cost, 1 if word[0] == listed[0] else 1 + _OTHER_FIRST_LETTER)
    alike = _OTHER_ROMANISATION - 0.8 * cost / min(max(len(word), len(listed)), 10)
    if alike < _SAME_STEM and share_a_stem(keys[0], listed_key):
        return _SAME_STEM
    return alike if alike >= _LEAST_ALIKE else 0.0


def _distance(one: Outlines, other: Outlines) -> float:
    """An edit distance in which another vowel, or a kindred consonant, is only part of an edit."""
    distance = _EDIT_COSTS[0] * OSA.distance(one[0], other[0])
    distance += _EDIT_COSTS[1] * OSA.distance(one[1], other[1])
    distance += _EDIT_COSTS[2] * OSA.distance(one[2], other[2])
    distance += _EDIT_COSTS[3] * OSA.distance(one[3], other[3])
    return distance if one[2][:1] == other[2][:1] else distance + _OTHER_FIRST_LETTER


def share_a_stem(one: str, other: str) -> bool:
    """Baloch and Balochistan, or Klimovsk and Klimovskiy."""
    shorter, longer = sorted((len(one), len(other)))
    return Prefix.similarity(one, other) >= max(STEM_LENGTH, shorter - 1, longer / 2)


@lru_cache(maxsize=50_000)
def _outlines(key: str) -> Outlines:
    classes = _DOUBLE.sub("", key.translate(_LETTER_CLASSES))
    return key, key.translate(_CLOSE_LETTERS), classes, classes.replace("a", "")


@cache
def _romanisations() -> tuple[re.Pattern[str], list[Callable[[str], str]]]:
    """What finds any language's rule, and what reads a word in each language."""
    languages = tomllib.loads(Path(__file__).with_name("romanisations.toml").read_text(encoding="utf-8"))
    rules = dict.fromkeys(rule for own in languages.values() for rule in own)
    return re.compile("|".join(rules)), list(map(_reader, languages.values()))


def _reader(rules: dict[str, str]) -> Callable[[str], str]:
    # An empty group after each rule tells which one matched.
    pattern, english = re.compile("|".join(f"{rule}()" for rule in rules)), ["", *rules.values()]
    return partial(pattern.sub, lambda found: english[found.lastindex or 0])
