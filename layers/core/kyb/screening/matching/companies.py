"""What speaks for and against two names being one organisation's. weights.toml explains each sign."""

from kyb.screening.matching.alignment import SURE, Alignment, Signs
from kyb.screening.matching.names import Name
from kyb.screening.matching.rarity import ORDINARY_WORD
from kyb.screening.matching.vocabulary import WordClass, word_class

_DISTINCTIVE = 1.0
_DISTINCTIVE_PHRASE = 1.5
_AMPLE = 2.6


def signs(names: Alignment) -> Signs:
    asked, listed, pairs, evidence = names.asked, names.listed, names.pairs, names.evidence
    extra, missing = _classes(asked, names.asked_left), _classes(listed, names.listed_left)
    missing_weight = sum([listed.weights[at] for at in names.listed_left])
    misspelling = sum([(1 - pair.alike) * pair.weight for pair in pairs]) / evidence
    has_extra, has_missing = len(extra) > extra.count("loose"), len(missing) > missing.count("loose")
    other_form = has_other_form(asked, listed)
    return {
        "weight": min(3, evidence) ** 0.5,
        "rarest_word": min(1, max([pair.weight for pair in pairs])),
        "words": min(5, len(pairs)),
        "share_of_listed": evidence / (evidence + missing_weight),
        "same_form": not asked.forms.isdisjoint(listed.forms),
        **names.spelling_signs(),
        "chance": 1,
        "misspelling": misspelling,
        "misspelt_and_incomplete": misspelling if has_extra or has_missing else 0,
        "misspelt_and_other_form": misspelling if other_form else 0,
        "other_form": other_form,
        "other_order": names.is_reordered,
        "extra_distinctive": min(2, extra.count("distinctive")),
        "extra_generic": min(3, extra.count("generic")),
        "extra_place": min(2, extra.count("place")),
        "extra_number": "number" in extra,
        "extra_first": _leads(asked, names.asked_left),
        "missing_distinctive": min(2, missing.count("distinctive")),
        "missing_generic": min(3, missing.count("generic")),
        "missing_place": min(2, missing.count("place")),
        "missing_first": _leads(listed, names.listed_left),
        "loose_word": "loose" in extra or "loose" in missing,
        "other_place": "place" in extra and "place" in missing,
        "other_number": "number" in extra and "number" in missing,
    }


def holds(names: Alignment) -> bool:
    """Whether the asked name has the whole of a distinctive listed name, whatever stands around it."""
    listed, pairs = names.listed, names.pairs
    if any(word_class(listed.words[at], "company") != "loose" for at in names.listed_left):
        return False
    # One word that merely sounds like a brand is usually an ordinary word, as Contact is beside Kontakt.
    least_alike = SURE if len(pairs) > 1 else 1
    if any(pair.alike < least_alike for pair in pairs):
        return False
    is_coined = any(listed.weights[at] > ORDINARY_WORD for pair in pairs for at in pair.listed)
    return round(names.evidence, 2) >= (_DISTINCTIVE if is_coined else _DISTINCTIVE_PHRASE)


def core_weight(listed: Name) -> float:
    """The weight of the words that `holds` asks for."""
    weighed = zip(listed.words, listed.weights, strict=True)
    needed = sum(weight for word, weight in weighed if word_class(word, "company") != "loose")
    return min(max(needed, _DISTINCTIVE), _AMPLE)


def has_other_form(asked: Name, listed: Name) -> bool:
    return bool(asked.forms and listed.forms and asked.forms.isdisjoint(listed.forms))


def _classes(name: Name, places: list[int]) -> list[WordClass]:
    return [word_class(name.words[at], "company") for at in places]


def _leads(name: Name, left: list[int]) -> bool:
    """A name's first word is usually its brand."""
    return bool(left) and left[0] == 0 and word_class(name.words[0], "company") != "loose"
