"""What speaks for and against two names being one person's. weights.toml explains each sign."""

from bisect import bisect_left

from kyb.screening.matching.alignment import SURE, Alignment, Signs
from kyb.screening.matching.names import Name
from kyb.screening.matching.vocabulary import word_class

_DISTINCTIVE = 1.4
_COMMONEST = 0.8
_RARE_WORD = 0.8


def signs(names: Alignment) -> Signs:
    asked, listed, pairs = names.asked, names.listed, names.pairs
    extra, missing, initials = _without_initials(names)
    first_given, first_surname = _first_given(listed), _first_named(listed, listed.surname_at)
    start, end = pairs[0].asked.start, pairs[-1].asked.stop
    has_surname, misspelling, words_paired, common_guesses = False, 0.0, 0, 0
    for pair in pairs:
        has_surname |= pair.listed.stop > listed.surname_at
        misspelling += 1 - pair.alike
        words_paired += max(len(pair.asked), len(pair.listed)) if pair.alike == 1 else 1
        common_guesses += pair.alike < SURE and _is_common(asked, pair.asked.start)
    # These places are in order.
    extra_before, extra_after = bisect_left(extra, start), len(extra) - bisect_left(extra, end)
    spelling, in_syllables = names.spelling_signs(), _is_in_syllables(listed)
    return {
        "weight": min(2.5, names.evidence),
        "rarest_word": min(1, max([pair.weight for pair in pairs])),
        "letters": min(20, sum(map(names.length, pairs))) / 10,
        "initial": initials > 0,
        **spelling,
        "chance": 1,
        "one_word": len(pairs) == 1,
        "misspelling": misspelling,
        "misspelt_in_two_words": misspelling if words_paired < 3 else 0,
        "misspelt_syllable": spelling["other_consonants"] if in_syllables else 0,
        "other_syllable": in_syllables and bool(extra and missing),
        "another_common_name": common_guesses,
        "other_order": names.is_reordered,
        "missing_weight": sum([listed.weights[at] for at in missing]),
        "missing_given_name": first_given in missing,
        "missing_surname": not has_surname,
        "missing_first_surname": has_surname and first_surname in missing,
        "missing_second_surname": has_surname and bool(missing) and missing[-1] > first_surname,
        "extra_before": extra_before,
        "extra_between": len(extra) - extra_before - extra_after,
        "extra_after": extra_after,
        "extra_common_name": sum([_is_common(asked, at) for at in extra]),
        "each_has_its_own": bool(extra and missing),
        "other_given_name": first_given in missing and extra_before > 0,
        "other_patronymic": _has_patronymic(asked, extra) and _has_patronymic(listed, missing),
    }


def core(names: Alignment) -> Alignment | None:
    """The names with the party's extra words set aside, unless those words make it someone else."""
    asked, listed = names.asked, names.listed
    sure = [pair for pair in names.pairs if pair.alike >= SURE]
    if len(sure) < 2 or not _core_places(listed).issubset(at for pair in sure for at in pair.listed):
        return None
    if _has_patronymic(asked, names.asked_left) and _has_patronymic(listed, names.listed_left):
        return None
    if _is_in_syllables(listed) and names.listed_left:
        return None
    weight = round(sum(pair.weight for pair in sure), 2)
    # Among common names, one more common name makes another person.
    has_another_name = any(_is_common(asked, at) for at in names.asked_left)
    if weight < (_DISTINCTIVE if has_another_name else _COMMONEST):
        return None
    return names._replace(asked_left=[])


def core_weight(listed: Name) -> float:
    """The weight of the words that `core` asks for."""
    return max(_COMMONEST, sum(listed.weights[at] for at in _core_places(listed)))


def _core_places(name: Name) -> set[int]:
    return {_first_given(name), _first_named(name, name.surname_at)}


def _is_in_syllables(name: Name) -> bool:
    """As Chinese, Korean and Burmese names are. No syllable of them is a middle name, to be left out."""
    return word_class(name.words[-1], "person") == "syllable"


def is_rare_full_name(names: Alignment) -> bool:
    """Three names agree, one of them rare, and the list has no other: too much for a namesake."""
    sure = [pair for pair in names.pairs if pair.alike >= SURE]
    weights = [names.listed.weights[at] for pair in sure for at in pair.listed]
    is_full = len(sure) >= 3 and len(sure) == len(names.pairs) and not names.listed_left
    return is_full and max(weights) >= _RARE_WORD


def _without_initials(names: Alignment) -> tuple[list[int], list[int], int]:
    """What each name has left over, less titles and the words that the other gives as initials."""
    asked, listed = names.asked, names.listed
    extra = [at for at in names.asked_left if word_class(asked.words[at], "person") != "loose"]
    missing = [at for at in names.listed_left if word_class(listed.words[at], "person") != "loose"]
    initials = 0
    # These two are fillers between Iberian surnames, and so are never left over.
    for at in (*extra, *[at for at, word in enumerate(asked.words) if word in ("e", "y")]):
        for listed_at in missing:
            if _is_initial(asked, at, listed, listed_at) or _is_initial(listed, listed_at, asked, at):
                extra = [other for other in extra if other != at]
                missing.remove(listed_at)
                initials += 1
                break
    return extra, missing, initials


def _is_initial(name: Name, at: int, full: Name, full_at: int) -> bool:
    """Yelena's is E too."""
    word = full.words[full_at]
    return name.words[at] in (word[0], "e" if word[:2] == "ye" else "") and full_at < len(full.words) - 1


def _first_given(name: Name) -> int:
    return _first_named(name, 0)


def _first_named(name: Name, start: int) -> int:
    for at in range(start, len(name.words)):
        if word_class(name.words[at], "person") not in ("filler", "loose"):
            return at
    return start


def _is_common(name: Name, at: int) -> bool:
    return word_class(name.words[at], "person") in ("generic", "syllable")


def _has_patronymic(name: Name, places: list[int]) -> bool:
    return "patronymic" in [word_class(name.words[at], "person") for at in places]
