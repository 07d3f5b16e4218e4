"""Finds the listed words that a name in another script, or another language's spelling, can stand for.

Such a name has many Latin spellings, and a match that is loose enough to reach them all reaches strangers
too. So each letter's spellings are tried against the list's own words, and only an exact fit counts.
"""

import re
import tomllib
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from anyascii import anyascii

from kyb.screening.matching.names import Name
from kyb.screening.matching.scripts import pronunciations
from kyb.screening.matching.spelling import sound
from kyb.screening.matching.vocabulary import standard, word_class

_SEPARATOR = re.compile(r"([\s,./()\[\]·・=-]+)")
_HANGUL = re.compile("[\uac00-\ud7a3]+")
_HAN = re.compile("[\u3400-\u9fff]")
_REPEATED = re.compile("(.)々")
_AS_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
# No word of a name is longer, and the search of one must end quickly.
_LONGEST_WORD = 40
_LONGEST_SYLLABLE = 5
_SHORT_NAME = 3

Spellings = frozenset[str]
Stretches = dict[int, dict[str, list[int]]]
"""For each letter at which a listed word starts, that word's key and the places at which it can end."""


@dataclass(frozen=True)
class Writing:
    """One table of writings.toml, which explains the fields."""

    title: str
    letter: re.Pattern[str]
    spellings: Sequence[Spellings]
    unwritten: Spellings
    open_ended: bool
    unspaced: bool
    people_only: bool
    readings: Mapping[str, Spellings]

    def letters(self, word: str) -> Iterator[Spellings]:
        """The ways to spell each of its letters, and what may stand unwritten between them."""
        word = _HANGUL.sub(lambda syllables: unicodedata.normalize("NFD", syllables[0]), word)
        for found in self.letter.finditer(_REPEATED.sub(r"\1\1", word).translate(_AS_KATAKANA)):
            by_rule = self.spellings[found.lastindex - 1] if found.lastindex else frozenset()
            known = by_rule | self.readings.get(found[0], frozenset())
            # A Chinese character that this language does not read has no spelling in it.
            is_foreign = self.readings and _HAN.match(found[0])
            yield known if known or is_foreign else _spellings(re.sub(r"\W", "", anyascii(found[0]).lower()))
            if self.unwritten and (self.open_ended or found.end() < len(found.string)):
                yield self.unwritten


class Transcription:
    """A name, read in one writing against the sorted keys of one list."""

    def __init__(self, written: str, writing: Writing, keys: Sequence[str]) -> None:
        self._writing = writing
        self._pieces = _SEPARATOR.split(_plain(written))
        words = [word for word in self._pieces[::2] if 0 < len(word) <= _LONGEST_WORD]
        self._letters = {word: list(writing.letters(word)) for word in words}
        self._stretches = {
            word: _stretches(own, keys, writing.unspaced) for word, own in self._letters.items()
        }

    @property
    def keys(self) -> list[set[str]]:
        """For each place in the name at which a listed word may start, the keys of those words."""
        return [set(keys) for stretches in self._stretches.values() for keys in stretches.values() if keys]

    @property
    def one_word_tells(self) -> bool:
        """Where vowels or spaces are unwritten one word fits by chance, unless it is all of a long name."""
        if not self._writing.unwritten and not self._writing.unspaced:
            return True
        return len(self._letters) == 1 and all(len(own) > _SHORT_NAME for own in self._letters.values())

    def in_words_of(self, listed: Name) -> str:
        """The name, with the listed words wherever they spell a whole word of it. Empty if too few do."""
        by_key = {
            key: word
            for word in listed.words
            for key in (sound(standard(word, listed.kind)), sound(word), word)
        }
        spelt = {word: found for word in self._letters if (found := self._spell(word, by_key))}
        used = [word for piece in self._pieces for word in spelt.get(piece, ())]
        telling = {word for word in used if word_class(word, listed.kind) not in ("filler", "loose")}
        if len(telling) < (1 if self.one_word_tells else 2):
            return ""
        if listed.kind == "person" and self._writing.unspaced and not _has_its_syllables(used, listed):
            return ""
        return pronunciations("".join(" ".join(spelt.get(piece, [piece])) for piece in self._pieces))[0]

    def _spell(self, word: str, listed: Mapping[str, str]) -> list[str] | None:
        spelt: dict[int, list[str]] = {0: []}
        for start, ends in sorted(self._stretches[word].items()):
            for key in sorted(ends.keys() & listed.keys()) if start in spelt else ():
                for end in ends[key]:
                    spelt[end] = max(spelt.get(end, []), [*spelt[start], listed[key]], key=len)
        return spelt.get(len(self._letters[word]))


def _has_its_syllables(used: list[str], listed: Name) -> bool:
    """All of them and in order, with the surname first or last. Any other arrangement is another person."""
    given, surname = listed.words[: listed.surname_at], listed.words[listed.surname_at :]
    needed = [word for word in listed.words if word in used or _is_a_syllable(word)]
    return used in (needed, [word for word in (*surname, *given) if word in needed])


def _is_a_syllable(word: str) -> bool:
    return len(word) <= _LONGEST_SYLLABLE and word_class(word, "person") in ("syllable", "distinctive")


def writings_of(written: str) -> list[Writing]:
    plain = _plain(written)
    return [_writing(title) for title, sign in _signs().items() if sign.search(plain)]


def _plain(written: str) -> str:
    return unicodedata.normalize("NFKC", written).lower()


def _stretches(letters: Sequence[Spellings], keys: Sequence[str], unspaced: bool) -> Stretches:
    found: Stretches = {0: defaultdict(list)}
    for start in range(len(letters)):
        if start not in found:
            continue
        prefixes = {""}
        for end in range(start + 1, len(letters) + 1):
            longer = {_joined(prefix, spelling) for prefix in prefixes for spelling in letters[end - 1]}
            following = {
                prefix: keys[at] for prefix in longer if (at := bisect_left(keys, prefix)) < len(keys)
            }
            prefixes = {prefix for prefix, key in following.items() if key.startswith(prefix)}
            if not prefixes:
                break
            for prefix in prefixes if unspaced or end == len(letters) else ():
                if following[prefix] == prefix:
                    found[start][prefix].append(end)
                    found.setdefault(end, defaultdict(list))
    return found


def _joined(prefix: str, spelling: str) -> str:
    """A sound has no doubled letter."""
    return prefix + spelling.removeprefix(prefix[-1:])


@cache
def _spellings(written: str) -> Spellings:
    """Each as it is written and as it sounds, since a list's words are kept under both."""
    own = [spelling.strip("-") for spelling in written.split() or [""]]
    return frozenset((*own, *map(sound, own)))


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _signs() -> dict[str, re.Pattern[str]]:
    return {title: re.compile(table["sign"]) for title, table in _table("writings").items()}


@cache
def _writing(title: str) -> Writing:
    table = _table("writings")[title]
    readings: dict[str, Spellings] = defaultdict(frozenset)
    for spellings, characters in _table("han_readings")[table["han"]].items() if "han" in table else ():
        for character in characters:
            readings[character] |= _spellings(spellings)
    return Writing(
        title=title,
        # An empty group after each rule tells which one matched.
        letter=re.compile("".join(f"(?:{rule})()|" for rule in table["letters"]) + "."),
        spellings=list(map(_spellings, table["letters"].values())),
        unwritten=_spellings(f"- {table['unwritten']}") if "unwritten" in table else frozenset(),
        open_ended=table.get("open_ended", False),
        unspaced=table.get("unspaced", False),
        people_only=table.get("people_only", False),
        readings=readings,
    )
