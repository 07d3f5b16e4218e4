"""Where a document says that shares are held for somebody other than their holder."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from kyb.documents.layout import Cell, Line
from kyb.documents.lists import field_of, sentences
from kyb.documents.names import is_company, whole_names
from kyb.documents.stored import Contents
from kyb.documents.vocabulary import is_word, says, words_before
from kyb.domain.customer.declaration import is_owner
from kyb.domain.identity.people import same_person_name
from kyb.domain.run.request import DeclaredParty

_FOOTNOTE = re.compile(r"[*†]|[(\[]?\d[)\]]")


def held_for_others(
    contents: Contents, company: Sequence[str], people: Sequence[DeclaredParty]
) -> Iterator[str]:
    """The words that say so. The trustee of a declared trust holds for nobody who is unknown."""
    trustees = [entry.name for entry in people if entry.owns and "trustee" in entry.roles]
    for text in (*_in_tables(contents), *_in_text(contents, company, people)):
        if not any(trustee.casefold() in text.casefold() for trustee in trustees):
            yield text


def _in_tables(contents: Contents) -> Iterator[str]:
    for table in contents.tables:
        for row in (row for row in table.rows if row.name and not row.has_left):
            for label, value in table.fields(row):
                remark = value.replace(row.name, "")
                is_filled = is_word(remark, "yes") or bool(whole_names(remark))
                if (
                    _affirms(remark, "for_another", "in_a_role")
                    or (says(label, "for_another", "in_a_role") and is_filled)
                    or (not is_company(row.name) and _names_another_owner(label, value, [row.name]))
                ):
                    yield row.text


def _in_text(contents: Contents, company: Sequence[str], people: Sequence[DeclaredParty]) -> Iterator[str]:
    in_tables = {at for table in contents.tables for at in table.span}
    lines = [line for at, line in enumerate(contents.lines) if at not in in_tables]
    owners = [entry for entry in people if is_owner(entry)]
    # Behind an organisation, anybody who is declared may be called a beneficial owner.
    are_people = owners and all(entry.kind == "person" for entry in owners)
    expected = [*company, *(entry.name for entry in (owners if are_people else people))]
    for line, label, value in _fields(lines):
        if _names_another_owner(label, value, expected):
            yield line.text
    for sentence in sentences(lines):
        remark = re.sub(r"(?i)nominee director", "", sentence)
        for name in (*company, *(entry.name for entry in people)):
            remark = remark.replace(name, "")
        is_of_holding = says(remark, "holds") or "%" in remark or _FOOTNOTE.match(remark)
        for_whom = " ".join(re.findall(r"\bf[oü]r [A-ZÄÖÜ][^,]*", sentence)) if says(remark, "holds") else ""
        if (
            _affirms(remark, "for_another")
            or (is_of_holding and not says(remark, "signed") and _affirms(remark, "in_a_role"))
            or _names_others(sentence if says(sentence, "beneficial_owner") else for_whom, expected)
        ):
            yield sentence


def _fields(lines: Sequence[Line]) -> Iterator[tuple[Line, str, str]]:
    """A table with a column of beneficial owners may not have been read as one of holders."""
    headings: list[Cell] = []
    for line in lines:
        yield line, *field_of(line)
        labels = [cell for cell in line.cells if says(cell.text, "beneficial_owner", "held_for_itself")]
        if len(line.cells) == 1 or labels:
            headings = labels if len(line.cells) > 2 else []
            continue
        for heading in headings:
            yield from ((line, heading.text, cell.text) for cell in line.cells if cell.overlap(heading))


def _names_another_owner(label: str, value: str, owners: Sequence[str]) -> bool:
    if says(label, "held_for_itself"):
        return bool(value) and not says(value, "yes")
    return says(label, "beneficial_owner") and _names_others(value, owners)


def _names_others(text: str, expected: Sequence[str]) -> bool:
    named = (it.text for it in whole_names(text) if not says(it.text, "beneficial_owner", "the_same"))
    return any(not any(it in name or same_person_name(name, it) for it in expected) for name in named)


def _affirms(text: str, *groups: str) -> bool:
    """A form asks, and its last word answers, unless somebody is named."""
    if not says(text, *groups):
        return False
    answer = text.split()[-1]
    if is_word(answer, "denial", "nothing") and not whole_names(text):
        return False
    clauses = re.split(r"[,:(]| [-–] ", text)
    is_denied = all(_ends_in_denial(before) for clause in clauses for before in words_before(clause, *groups))
    return is_word(answer, "yes") or not is_denied


def _ends_in_denial(text: str) -> bool:
    """A denial reaches only over words of holding: in `not a director` it denies something else."""
    backwards = dropwhile(lambda word: is_word(word, "deniable", "holds"), reversed(text.split()))
    return is_word(next(backwards, ""), "denial")
