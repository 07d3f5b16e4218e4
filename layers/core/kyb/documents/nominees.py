"""Where a document says that shares are held for somebody other than their holder."""

import re
from collections.abc import Iterator, Sequence

from kyb.documents.layout import Cell, Line
from kyb.documents.lists import field_of, runs_on
from kyb.documents.names import is_company, whole_names
from kyb.documents.stored import Contents
from kyb.documents.vocabulary import is_word, says, words_before
from kyb.domain.customer.declaration import is_owner
from kyb.domain.identity.people import same_person_name
from kyb.domain.run.request import DeclaredParty

_SENTENCE_END = re.compile(r"(?<=[a-z%)]{3}|..%)\.\s+|; ")
# A denial reaches this many words.
_DENIED_WORDS = 12


def held_for_others(contents: Contents, people: Sequence[DeclaredParty]) -> Iterator[str]:
    """The words that say so. The trustee of a declared trust holds for nobody who is unknown."""
    trustees = [entry.name for entry in people if entry.owns and "trustee" in entry.roles]
    for text in (*_in_tables(contents), *_in_text(contents, people)):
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


def _in_text(contents: Contents, people: Sequence[DeclaredParty]) -> Iterator[str]:
    in_tables = {at for table in contents.tables for at in table.span}
    lines = [line for at, line in enumerate(contents.lines) if at not in in_tables]
    owners = [entry for entry in people if is_owner(entry)]
    # Behind an organisation there is always somebody else.
    if owners and all(entry.kind == "person" for entry in owners):
        names = [entry.name for entry in owners]
        yield from (
            line.text for line, label, value in _fields(lines) if _names_another_owner(label, value, names)
        )
    for sentence in _sentences(lines):
        remark = sentence
        for entry in people:
            remark = remark.replace(entry.name, "")
        is_of_holding = (says(remark, "holds") or "%" in remark) and not says(remark, "signed")
        if _affirms(remark, "for_another") or (is_of_holding and _affirms(remark, "in_a_role")):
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


def _sentences(lines: Sequence[Line]) -> Iterator[str]:
    text = "".join(
        f"{' ' if at and runs_on(lines[at - 1], line) else '; '}{line.text}" for at, line in enumerate(lines)
    )
    return filter(None, _SENTENCE_END.split(text))


def _names_another_owner(label: str, value: str, owners: Sequence[str]) -> bool:
    if says(label, "held_for_itself"):
        return is_word(value, "denial")
    if not value:
        label, _, value = label.partition(" is ")
        label = label.rpartition(". ")[2]
    named = whole_names(value)[:1] if says(label, "beneficial_owner") and not says(value, "the_same") else []
    return any(not any(same_person_name(it.text, owner) for owner in owners) for it in named)


def _affirms(text: str, *groups: str) -> bool:
    """A form asks, and its last word answers. Otherwise a denial stands before what it denies."""
    for before in words_before(text, *groups):
        answer = text.split()[-1]
        if is_word(answer, "yes", "denial", "nothing"):
            return is_word(answer, "yes")
        # In `no. 4` it is a number.
        clause = re.split(r"\b(?:but|sondern|mais|and holds?)\b", re.sub(r"\bno \d", "", before))[-1]
        if not says(" ".join(clause.split()[-_DENIED_WORDS:]), "denial"):
            return True
    return False
