"""Finds the listed words that a name in another script, or another language's spelling, can stand for.

Such a name has many Latin spellings, and a match that is loose enough to reach them all reaches strangers
too. So each letter's spellings are tried against the list's own words, and only an exact fit counts.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from kyb.screening.matching.names import Name
from kyb.screening.matching.scripts import pronunciations
from kyb.screening.matching.spelling import sound
from kyb.screening.matching.vocabulary import NameKind, standard, word_class
from kyb.screening.matching.writings import Spellings, Writing, lower_case

_SEPARATOR = re.compile(r"([\s,./()\[\]·・=-]+)")
# No word of a name is longer, and the search of one must end quickly.
_LONGEST_WORD = 40
_LONGEST_SYLLABLE = 5
_SHORT_NAME = 3
LONGEST_BEGINNING = 5

Stretches = dict[int, dict[str, list[int]]]
"""For each letter at which a listed word starts, that word's key and the places at which it can end."""


class Transcription:
    """A name, read in one writing against the sorted keys of one list."""

    def __init__(self, written: str, writing: Writing, keys: Sequence[str]) -> None:
        self._writing = writing
        self._pieces = _SEPARATOR.split(lower_case(written))
        words = [word for word in self._pieces[::2] if 0 < len(word) <= _LONGEST_WORD]
        self.letters = {word: list(writing.letters(word)) for word in words}
        self._stretches = {word: stretches(own, keys, writing.unspaced) for word, own in self.letters.items()}

    @property
    def keys(self) -> list[set[str]]:
        """For each place in the name at which a listed word may start, the keys of those words."""
        return [set(keys) for found in self._stretches.values() for keys in found.values() if keys]

    @property
    def one_word_tells(self) -> bool:
        """Where vowels or spaces are unwritten one word fits by chance, unless it is all of a long name."""
        if not self._writing.unwritten and not self._writing.unspaced:
            return True
        return len(self.letters) == 1 and all(len(own) > _SHORT_NAME for own in self.letters.values())

    def in_words_of(self, listed: Name) -> str:
        """The name, with the listed words wherever they spell a whole word of it. Empty if too few do."""
        by_key = {key: word for word in listed.words for key in _keys(word, listed.kind)}
        spelt = {word: found for word in self.letters if (found := self._spell(word, by_key, listed))}
        if all(found == [word] for word, found in spelt.items()):
            return ""
        used = [word for piece in self._pieces for word in spelt.get(piece, ())]
        # A nickname of one word would fit some word of many names.
        is_nickname = listed.kind == "person" and len(_telling(listed.words, "person")) < 2
        one_will_do = self.one_word_tells and not (is_nickname and len(self.letters) > 1)
        if len(_telling(used, listed.kind)) < (1 if one_will_do else 2):
            return ""
        if listed.kind == "person" and self._writing.unspaced and not _has_its_syllables(used, listed):
            return ""
        return pronunciations("".join(" ".join(spelt.get(piece, [piece])) for piece in self._pieces))[0]

    def _spell(self, word: str, by_key: Mapping[str, str], listed: Name) -> list[str] | None:
        """The most listed words that together spell it, none of them more often than it is listed."""
        spelt: dict[int, list[str]] = {0: []}
        for start, ends in sorted(self._stretches[word].items()):
            for key in sorted(ends.keys() & by_key.keys()) if start in spelt else ():
                longer = [*spelt[start], by_key[key]]
                if longer.count(by_key[key]) <= listed.words.count(by_key[key]):
                    spelt |= {end: max(spelt.get(end, []), longer, key=len) for end in ends[key]}
        return spelt.get(len(self.letters[word]))


def _telling(words: Sequence[str], kind: NameKind) -> set[str]:
    return {word for word in words if word_class(word, kind) not in ("filler", "loose")}


def _keys(word: str, kind: NameKind) -> tuple[str, ...]:
    return sound(standard(word, kind)), sound(word), word


def _has_its_syllables(used: list[str], listed: Name) -> bool:
    """All of them and in order, with the surname first or last. Any other arrangement is another person."""
    given, surname = listed.words[: listed.surname_at], listed.words[listed.surname_at :]
    needed = [word for word in listed.words if word in used or _is_a_syllable(word)]
    return used in (needed, [word for word in (*surname, *given) if word in needed])


def _is_a_syllable(word: str) -> bool:
    return len(word) <= _LONGEST_SYLLABLE and word_class(word, "person") in ("syllable", "distinctive")


def stretches(letters: Sequence[Spellings], keys: Sequence[str], unspaced: bool) -> Stretches:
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


def beginnings(letters: Iterable[Spellings], writing: Writing) -> set[str]:
    """A key that `stretches` finds at the word's first letter begins with one of these."""
    # Unwritten vowels multiply the spellings.
    length = 3 if writing.unwritten else LONGEST_BEGINNING
    found, prefixes = set(), {""}
    for spellings in letters:
        longer = {_joined(prefix, spelling)[:length] for prefix in prefixes for spelling in spellings}
        prefixes = {prefix for prefix in longer if len(prefix) < length}
        found |= longer if writing.unspaced else longer - prefixes
    return (found | prefixes) - {""}


def _joined(prefix: str, spelling: str) -> str:
    """A sound has no doubled letter."""
    return prefix + spelling.removeprefix(prefix[-1:])
