"""How much each word of a listed name says about who is meant."""

import gzip
import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from kyb.screening.matching.names import Name
from kyb.screening.matching.spelling import sound
from kyb.screening.matching.vocabulary import NameKind, WordClass, standard, word_class

# A word's weight falls in steps as more entries share it, so that a change to the list moves few weights.
_ENTRIES = (4, 12, 36, 108, 324)
_WEIGHTS = (1.0, 0.85, 0.7, 0.55, 0.4, 0.3)
_HEAVIEST: dict[NameKind, dict[WordClass, float]] = {
    "person": {"filler": 0, "loose": 0.2, "patronymic": 0.4, "generic": 0.55, "syllable": 0.55},
    "company": {"filler": 0, "loose": 0.1, "place": 0.3, "generic": 0.3},
}
ORDINARY_WORD = 0.6
_LIGHTEST = 0.3


def weighed(names: Sequence[tuple[int, Name]]) -> list[Name]:
    """Each name of a whole list, given with its entry's position, with the weights of its words."""
    entries_with: dict[tuple[NameKind, str], set[int]] = defaultdict(set)
    for position, name in names:
        for word in name.words:
            entries_with[name.kind, sound(standard(word, name.kind))].add(position)

    @cache
    def weight(word: str, kind: NameKind) -> float:
        meaning = standard(word, kind)
        rarity = _WEIGHTS[bisect_right(_ENTRIES, len(entries_with[kind, sound(meaning)]))]
        if kind == "company" and meaning in english_words():
            rarity = min(rarity, ORDINARY_WORD)
        # Short words meet by chance.
        by_length = max(_LIGHTEST, rarity * min(1, 0.3 + 0.1 * len(meaning)))
        return round(min(by_length, _HEAVIEST[kind].get(word_class(word, kind), 1)), 2)

    return [name._replace(weights=tuple(weight(word, name.kind) for word in name.words)) for _, name in names]


@cache
def english_words() -> frozenset[str]:
    """The spelling checker's list, read without the checker, which takes twice as long to build."""
    packed = files("spellchecker").joinpath("resources/en.json.gz").read_bytes()
    return frozenset(json.loads(gzip.decompress(packed)))
