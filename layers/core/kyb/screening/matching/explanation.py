"""Says in words why two names match."""

from kyb.screening.matching.alignment import SURE, Alignment, Pair
from kyb.screening.matching.companies import has_other_form


def explain(names: Alignment) -> str:
    asked, listed = names.asked, names.listed
    clauses = {
        "The same": [_sides(names, pair)[0] for pair in names.pairs if pair.alike == 1],
        "Another form of": [
            " / ".join(_sides(names, pair)) for pair in names.pairs if SURE <= pair.alike < 1
        ],
        "Alike": [" / ".join(_sides(names, pair)) for pair in names.pairs if pair.alike < SURE],
        "Only in the party's name": [asked.words[at] for at in names.asked_left],
        "Only in the listed name": [listed.words[at] for at in names.listed_left],
    }
    sentences = [f"{label}: {', '.join(words)}." for label, words in clauses.items() if words]
    if has_other_form(asked, listed):
        sentences.append("The legal forms differ.")
    return " ".join(sentences)


def _sides(names: Alignment, pair: Pair) -> tuple[str, str]:
    asked, listed = names.asked.words, names.listed.words
    return " ".join(asked[at] for at in pair.asked), " ".join(listed[at] for at in pair.listed)
