"""Tests the screening on the lists that are loaded, by varying listed names and looking for them."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from anyascii import anyascii

from kyb import __version__
from kyb.domain.identity.legal_forms import split_legal_form, without_legal_form
from kyb.domain.run.party import Party
from kyb.domain.run.screening import ListVersion
from kyb.domain.value import Value, now
from kyb.screening.entry import Entry
from kyb.screening.hits import find_hits
from kyb.screening.index import Index, matcher_version
from kyb.screening.library import open_list
from kyb.storage.lists import ListStore

ENTRIES_PER_LIST = 200
METHOD = (
    f"The names in this test are generated. Up to {ENTRIES_PER_LIST} entries of each list were drawn at "
    "random, and the first name of each was varied by rule and screened with no birth date or number. It "
    "counts as found when it raises a hit on its own entry. Real aliases, nicknames and translations are "
    "harder to find than these, and false alerts are not measured."
)
AS_LISTED = "as listed"

_ACCENTS = str.maketrans("aeiouAEIOU", "áéíöüÁÉÍÖÜ")
_RESPELLINGS = {"kh": "h", "ks": "x", "ou": "u", "ph": "f", "sh": "sch", "ch": "tch", "y": "i", "v": "w"}


class Tally(Value):
    variation: str
    tried: int
    found: int


class Miss(Value):
    list: str
    entry_id: str
    variation: str
    listed: str
    screened: str


class SelfTest(Value):
    tested_at: datetime
    release: str
    matcher: str
    method: str = METHOD
    lists: tuple[ListVersion, ...]
    tried: int
    found: int
    variations: tuple[Tally, ...]
    misses: tuple[Miss, ...]


def self_test(store: ListStore, lists: Sequence[str]) -> SelfTest:
    """The same lists give the same names, so that a report can be made again."""
    opened = [open_list(store, name) for name in lists]
    trials = [trial for version, index in opened if index for trial in _trials(version.list, index)]
    by_variation: dict[str, list[bool]] = {}
    for trial, is_found in trials:
        by_variation.setdefault(trial.variation, []).append(is_found)
    return SelfTest(
        tested_at=now(),
        release=__version__,
        matcher=matcher_version(),
        lists=tuple(version for version, _ in opened),
        tried=len(trials),
        found=sum(is_found for _, is_found in trials),
        variations=tuple(
            Tally(variation=variation, tried=len(found), found=sum(found))
            for variation, found in by_variation.items()
        ),
        misses=tuple(trial for trial, is_found in trials if not is_found),
    )


def _trials(list_name: str, index: Index) -> Iterator[tuple[Miss, bool]]:
    """Each as it would be reported if it were missed, and whether it was found."""
    dice = random.Random(index.version)
    for position in dice.sample(range(len(index.lines)), min(ENTRIES_PER_LIST, len(index.lines))):
        entry = index.entry(position)
        kind = entry.kind if entry.kind in ("person", "company") else "other"
        for variation, name in _varied(entry, dice):
            hits = find_hits(Party(id="self-test", name=name, kind=kind), list_name, index)
            trial = Miss(
                list=list_name, entry_id=entry.id, variation=variation, listed=entry.names[0], screened=name
            )
            yield trial, any(hit.entry_id == entry.id and hit.is_open for hit in hits)


def _varied(entry: Entry, dice: random.Random) -> Iterator[tuple[str, str]]:
    """A variation that leaves the name as it was is not counted."""
    name = entry.names[0]
    yield AS_LISTED, name
    if entry.kind == "person":
        surname, _, given = name.partition(", ")
        name = f"{given} {surname}".strip()
    words = name.split()
    varied = {
        "case and punctuation": re.sub(r"[.,'\"()-]", " ", name).swapcase(),
        "accents or script": name.translate(_ACCENTS) if name.isascii() else anyascii(name),
        "a letter left out": _slip(name, dice, lambda pair: pair[1]),
        "a letter doubled": _slip(name, dice, lambda pair: pair[0] + pair),
        "two letters swapped": _slip(name, dice, lambda pair: pair[::-1]),
        "another transliteration": _respelt(name),
    }
    if entry.kind == "person":
        varied["another word order"] = " ".join([words[-1], *words[:-1]])
        varied["a title added"] = f"Dr {name}"
        varied["middle names left out"] = f"{words[0]} {words[-1]}" if len(words) > 2 else name
    elif entry.kind == "company":
        bare = without_legal_form(name) if split_legal_form(name)[1] else name
        varied["the legal form left out"] = bare
        varied["another legal form"] = f"{bare} Ltd"
    yield from ((variation, text) for variation, text in varied.items() if text != name)


def _slip(name: str, dice: random.Random, mistype: Callable[[str], str]) -> str:
    """Two neighbouring letters inside a word, mistyped."""
    places = [found.start() for found in re.finditer(r"(?<=[^\W\d])(?=[^\W\d]{2})", name)]
    if not places:
        return name
    at = dice.choice(places)
    return name[:at] + mistype(name[at : at + 2]) + name[at + 2 :]


def _respelt(name: str) -> str:
    for letters, others in _RESPELLINGS.items():
        if letters in name.lower():
            return name.lower().replace(letters, others).title()
    return name
