"""Whether a passage says that shares are held for somebody other than their holder."""

import re
from itertools import dropwhile

from kyb.documents.parties import Party
from kyb.documents.passages import Examined, Passage
from kyb.documents.vocabulary import is_word, says, words_before
from kyb.domain.customer.declaration import is_owner

_FOOTNOTE = re.compile(r"[*†]|[(\[]?\d[)\]]")


def is_for_another(passage: Passage, document: Examined) -> bool:
    """A declared trust's trustee holds for nobody unknown, and what articles allow has not happened."""
    is_trustee = any(it.owns and "trustee" in it.roles and passage.names(it.name) for it in document.people)
    if is_trustee or (not passage.parties and says(passage.rest, "rule")):
        return False
    said = re.sub(r"(?i)nominee director|☐ ?\w+|\w+ \[ \]|\[x\]", "", passage.rest).strip()
    is_holding = passage.fields or says(said, "holds") or "%" in said or _FOOTNOTE.match(said)
    groups = ("for_another", "in_a_role") if is_holding and not says(said, "signed") else ("for_another",)
    answers = passage.fields or [(f"{passage.heading} {said}", said.rpartition(" ")[2])]
    owners = {entry.name for entry in document.people if is_owner(entry)}
    # Behind an organisation, anybody who is declared may be called a beneficial owner.
    expected = (
        owners if owners and document.bodies.isdisjoint(owners) else {it.name for it in document.people}
    )
    return (
        _affirms(said, *groups)
        or (says(said, "beneficial_owner") and bool(re.search(r"(?i)owner ?[?:] not?\b(?! appl)", said)))
        or any(
            says(label, "held_for_itself") and is_word(value, "denial", "nothing") for label, value in answers
        )
        or any(
            says(label, *groups) and (is_word(value, "yes") or value in ("X", "x", "✓"))
            for label, value in answers
        )
        or any(
            _is_behind(it, passage) for it in passage.parties if it.name not in {*expected, document.company}
        )
    )


def _is_behind(party: Party, passage: Passage) -> bool:
    if passage.fields:
        return says(party.before, "beneficial_owner", "for_another", "in_a_role")
    is_held_for = says(passage.rest, "holds") and party.before.endswith((" for ", " für "))
    is_named_so = says(f"{passage.heading} {passage.rest}", "beneficial_owner") and not party.is_bystander
    return is_held_for or is_named_so


def _affirms(text: str, *groups: str) -> bool:
    """A form asks, and its last word answers."""
    if not says(text, *groups) or is_word(text.split()[-1], "denial", "nothing"):
        return False
    clauses = re.split(r"[,:(]| [-–] ", text)
    is_denied = all(_ends_in_denial(before) for clause in clauses for before in words_before(clause, *groups))
    return not is_denied or " except " in text


def _ends_in_denial(text: str) -> bool:
    """A denial reaches only over words of holding: in `not a director` it denies something else."""
    backwards = dropwhile(lambda word: is_word(word, "deniable", "holds"), reversed(text.split()))
    return is_word(next(backwards, ""), "denial")
