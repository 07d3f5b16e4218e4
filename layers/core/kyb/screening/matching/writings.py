"""The scripts and languages of writings.toml, and the Latin spellings of a word's letters in each."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from anyascii import anyascii

from kyb.screening.matching.spelling import sound

# Such wide ranges are slow to compile, and few names need them.
_HANGUL = "[\uac00-\ud7a3]+"
_HAN = "[\u3400-\u9fff]"
_BEYOND_LATIN = re.compile("[^\0-\u036f]")
_REPEATED = re.compile("(.)々")
_AS_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}

Spellings = frozenset[str]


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
        if _BEYOND_LATIN.search(word):
            word = re.sub(_HANGUL, lambda syllables: unicodedata.normalize("NFD", syllables[0]), word)
            word = _REPEATED.sub(r"\1\1", word).translate(_AS_KATAKANA)
        for found in self.letter.finditer(word):
            by_rule = self.spellings[found.lastindex - 1] if found.lastindex else frozenset()
            known = by_rule | self.readings.get(found[0], frozenset())
            # A Chinese character that this language does not read has no spelling in it.
            is_foreign = self.readings and not found[0].isascii() and re.match(_HAN, found[0])
            yield known if known or is_foreign else _usual_spellings(found[0])
            if self.unwritten and (self.open_ended or found.end() < len(found.string)):
                yield self.unwritten


def writings_of(written: str, may_be_a_person: bool = True) -> list[Writing]:
    plain = lower_case(written)
    signs = _signs(may_be_a_person, is_latin=not _BEYOND_LATIN.search(plain))
    return [writing_called(title) for title, sign in signs.items() if sign.search(plain)]


def lower_case(written: str) -> str:
    return unicodedata.normalize("NFKC", written).lower()


@cache
def _spellings(written: str) -> Spellings:
    """Each as it is written and as it sounds, since a list's words are kept under both."""
    own = [spelling.strip("-") for spelling in written.split() or [""]]
    return frozenset((*own, *map(sound, own)))


@lru_cache(maxsize=10_000)
def _usual_spellings(letter: str) -> Spellings:
    return _spellings(re.sub(r"\W", "", anyascii(letter).lower()))


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _signs(may_be_a_person: bool, is_latin: bool) -> dict[str, re.Pattern[str]]:
    return {
        title: re.compile(table["sign"])
        for title, table in _table("writings").items()
        if (may_be_a_person or not table.get("people_only")) and (table.get("latin") or not is_latin)
    }


@cache
def writing_called(title: str) -> Writing:
    table = _table("writings")[title]
    readings: dict[str, Spellings] = {}
    for written, characters in _table("han_readings")[table["han"]].items() if "han" in table else ():
        spellings = _spellings(written)
        also_read = {character: readings[character] | spellings for character in readings.keys() & characters}
        readings |= dict.fromkeys(characters, spellings) | also_read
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
