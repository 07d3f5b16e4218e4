"""What speaks for and against two names being one person's. weights.toml explains each sign."""

from kyb.screening.matching.alignment import SURE, Alignment, Signs
from kyb.screening.matching.names import Name
from kyb.screening.matching.vocabulary import word_class

_SYLLABLE = 5
_DISTINCTIVE = 1.4
_RARE_WORD = 0.8


def signs(names: Alignment) -> Signs:
    asked, listed, pairs = names.asked, names.listed, names.pairs
    extra, missing, initials = _without_initials(names)
    first_given = _first_given(listed)
    start, end = pairs[0].asked.start, pairs[-1].asked.stop
    has_surname = any(pair.listed.stop > listed.surname_at for pair in pairs)
    misspelling = sum(1 - pair.alike for pair in pairs)
    guesses = [pair for pair in pairs if pair.alike < SURE]
    words_paired = sum(max(len(pair.asked), len(pair.listed)) if pair.alike == 1 else 1 for pair in pairs)
    return {
        "weight": min(2.5, names.evidence),
        "rarest_word": max(min(1, names.weight(pair)) for pair in pairs),
        "third_word": words_paired >= 3,
        "nothing_left_over": not extra and not missing,
        "initial": initials > 0,
        "chance": 1,
        "one_word": len(pairs) == 1,
        "misspelling": misspelling,
        "misspelt_syllable": sum(1 - pair.alike for pair in pairs if names.length(pair) <= _SYLLABLE),
        "misspelt_and_incomplete": misspelling if (extra or missing) and words_paired < 3 else 0,
        "another_common_name": sum(_is_common(asked, pair.asked.start) for pair in guesses),
        "other_order": names.turns > 0,
        "other_order_and_incomplete": names.turns > 0 and bool(extra or missing),
        "missing_weight": sum(listed.weights[at] for at in missing),
        "missing_given_name": first_given in missing,
        "missing_surname": not has_surname,
        "missing_part_of_surname": has_surname and any(at >= listed.surname_at for at in missing),
        "extra_before": sum(at < start for at in extra),
        "extra_between": sum(start < at < end for at in extra),
        "extra_after": sum(at >= end for at in extra),
        "extra_common_name": sum(_is_common(asked, at) for at in extra),
        "each_has_its_own": bool(extra and missing),
        "other_given_name": first_given in missing and any(at < start for at in extra),
        "other_surname": not has_surname and bool(extra),
        "other_patronymic": _has_patronymic(asked, extra) and _has_patronymic(listed, missing),
    }


def holds(names: Alignment) -> bool:
    """Whether the asked name has the listed given name and surname, whatever stands around them."""
    asked, listed = names.asked, names.listed
    sure = [pair for pair in names.pairs if pair.alike >= SURE]
    held = {at for pair in sure for at in pair.listed}
    needed = {_first_given(listed), _first_named(listed, listed.surname_at)}
    if len(sure) < 2 or not needed <= held:
        return False
    if _has_patronymic(asked, names.asked_left) and _has_patronymic(listed, names.listed_left):
        return False
    # Among common names, one more common name makes another person.
    is_distinctive = sum(map(names.weight, sure)) >= _DISTINCTIVE
    return is_distinctive or not any(_is_common(asked, at) for at in names.asked_left)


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
    for at in list(extra):
        for listed_at in missing:
            if _is_initial(asked, at, listed, listed_at) or _is_initial(listed, listed_at, asked, at):
                extra.remove(at)
                missing.remove(listed_at)
                initials += 1
                break
    return extra, missing, initials


def _is_initial(name: Name, at: int, full: Name, full_at: int) -> bool:
    return name.words[at] == full.words[full_at][0] and full_at < len(full.words) - 1


def _first_given(name: Name) -> int:
    return _first_named(name, 0)


def _first_named(name: Name, start: int) -> int:
    places = range(start, len(name.words))
    return next(
        (at for at in places if word_class(name.words[at], "person") not in ("filler", "loose")), start
    )


def _is_common(name: Name, at: int) -> bool:
    return word_class(name.words[at], "person") == "generic"


def _has_patronymic(name: Name, places: list[int]) -> bool:
    return any(word_class(name.words[at], "person") == "patronymic" for at in places)
