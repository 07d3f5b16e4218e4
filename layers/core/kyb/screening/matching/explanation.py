"""Says in words why two names match."""

from kyb.screening.matching.alignment import SURE, Alignment
from kyb.screening.matching.companies import has_other_form


def explain(names: Alignment) -> str:
    asked, listed = names.asked, names.listed
    clauses = {
        "The same": [names.sides(pair)[0] for pair in names.pairs if pair.alike == 1],
        "Another form of": [" / ".join(names.sides(pair)) for pair in names.pairs if SURE <= pair.alike < 1],
        "Alike": [" / ".join(names.sides(pair)) for pair in names.pairs if pair.alike < SURE],
        "Only in the party's name": [asked.words[at] for at in names.asked_left],
        "Only in the listed name": [listed.words[at] for at in names.listed_left],
    }
    sentences = [f"{label}: {', '.join(words)}." for label, words in clauses.items() if words]
    if names.read_as:
        sentences.insert(0, f"Read as {names.read_as}.")
    if has_other_form(asked, listed):
        sentences.append("The legal forms differ.")
    return " ".join(sentences)
