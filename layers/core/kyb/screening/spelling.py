"""How alike two words are, allowing for transliteration and slips of the hand."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

SAME_SOUND = 0.95
"""Anything less alike than this is a guess."""
_OTHER_SHORT_WORD = 0.62

# Letters that one romanisation writes where another writes the key.
_SPELLINGS = {
    "x": "shch sch sh",
    "c": "tsch tch ch cz",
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
    "u": "ou oo o",
    "i": "ee y",
}
_KEYS = {spelling: key for key, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SPELLING = re.compile("|".join(sorted(_KEYS, key=len, reverse=True)))
_HARD_C = re.compile("c(?![heiyzk])")
_J_AS_VOWEL = re.compile("(?<=[aeiouy])j(?![aeiou])|(?<=[^aeioud])j(?=[aeiou])")
_GLIDE = re.compile("i(?=[aeu])")
_FINAL_FF = re.compile("(?<=[eo])ff$")
_VOWEL = re.compile("[aeiou]")
_DOUBLE = re.compile(r"(\D)\1+")
_CONSONANTS = str.maketrans("gpdzcjx", "kbtssss", "aeiuv")


@lru_cache(maxsize=20_000)
def sound(word: str) -> str:
    """One key for Yevgeniy and Evgeny, or Qasim and Kassim."""
    key = _J_AS_VOWEL.sub("i", _HARD_C.sub("k", _FINAL_FF.sub("v", word)))
    key = _SPELLING.sub(lambda found: _KEYS[found[0]], key)
    return _DOUBLE.sub(r"\1", _GLIDE.sub("", _DOUBLE.sub(r"\1", key)))


@lru_cache(maxsize=20_000)
def consonants(word: str) -> str:
    """What is left of a word in a script that writes no vowels, or voices its consonants differently."""
    return _DOUBLE.sub(r"\1", sound(word).translate(_CONSONANTS)).removesuffix("h")


@lru_cache(maxsize=50_000)
def likeness(one: str, other: str) -> float:
    """From 1 for the same word down to 0 for unrelated ones. Numbers are equal or unrelated."""
    if one == other:
        return 1.0
    length = max(len(one), len(other))
    if length < 2 or one.isdecimal() or other.isdecimal():
        return 0.0
    keys = sound(one), sound(other)
    edits = OSA.distance(one, other, score_cutoff=3)
    if keys[0] == keys[1]:
        return min(SAME_SOUND, 0.5 + 0.1 * length)
    if edits == 1 and length > 2:
        if length < 5 and len(one) == len(other) and sorted(one) != sorted(other):
            # Wei and Wen, or Kang and Wang, are more often two names than one with a slip.
            return _OTHER_SHORT_WORD
        # People rarely slip on the first letter.
        return 1 - (0.9 if one[0] == other[0] else 1.3) / length
    if length >= 5 and OSA.distance(*keys, score_cutoff=1) == 1:
        return 1 - 1.3 / length
    if length >= 8 and edits == 2 and _VOWEL.sub("a", one) == _VOWEL.sub("a", other):
        # Arabic and Persian write no short vowels, so each romanisation picks its own.
        return 1 - 1.5 / length
    if length >= 7 and min(edits, OSA.distance(*keys, score_cutoff=2)) == 2:
        return 1 - 2.2 / length
    return 0.0


def abbreviates(short: str, word: str) -> bool:
    """Whether it is the start of the word (`petrochem`), or the word with vowels left out (`srvces`)."""
    if not 3 <= len(short) < len(word) or short[0] != word[0]:
        return False
    letters = iter(word)
    return (len(short) > 3 and word.startswith(short)) or (
        all(letter in letters for letter in short)
        and re.sub("[aeiou]|s$", "", short) == re.sub("[aeiou]|s$", "", word)
    )
