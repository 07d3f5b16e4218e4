"""Turns a spreadsheet's rows into the entries of a list of the firm's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from unicodedata import normalize

from kyb.domain.errors import BadInput
from kyb.domain.identity.legal_forms import words
from kyb.domain.run.party import Party
from kyb.domain.value import digest
from kyb.screening.entry import Entry, EntryKind, Number
from kyb.screening.numbers import number_key
from kyb.screening.own_lists import own_topic
from kyb.screening.readers.prose import kind_by_name, merged
from kyb.spreadsheet.cells import every_name, is_placeholder, is_whole_name, split_list
from kyb.spreadsheet.doubts import could_be_name, refuse_unlisted_parties, unread_columns, warnings_for
from kyb.spreadsheet.headers import Column
from kyb.spreadsheet.names import FIELDS, MAX_ROWS, NameColumns, as_party, layout_of, read_details
from kyb.spreadsheet.other_sheets import refuse_unread_sheets
from kyb.spreadsheet.people import read_people, whole_names
from kyb.spreadsheet.rows import Row
from kyb.spreadsheet.table import GivenFile, Table, read_tables

_FURTHER = ("remarks", "topic", "lei", "iban")


def read_entries(source: GivenFile) -> tuple[list[Entry], list[str]]:
    """With their warnings. One row that cannot be read refuses all: its party would pass as clear."""
    tables = read_tables(source, (*FIELDS, *_FURTHER), MAX_ROWS, every_sheet=True)
    refuse_unread_sheets(tables[0], companies_too=True)
    entries: list[Entry] = []
    warnings: list[str] = []
    for table in tables:
        where = f"Sheet {table.sheet!r}: " if len(tables) > 1 else ""
        try:
            its_entries, its_warnings = _read(table)
        except BadInput as error:
            raise BadInput(f"{where}{error}") from None
        entries += its_entries
        warnings += (where + warning for warning in its_warnings)
    return list(_known_by_name(merged(entries))), warnings


def _known_by_name(entries: Iterable[Entry]) -> Iterator[Entry]:
    """An entry stays the same one when its row is edited. Only its namesakes are known by their details."""
    namesakes = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.id):
        namesakes[digest(words(entry.names[0]))[:12]].append(entry)
    for name_id, (first, *others) in namesakes.items():
        yield first.model_copy(update={"id": name_id})
        yield from others


def _read(table: Table) -> tuple[list[Entry], list[str]]:
    if any(re.fullmatch(r"[\d ./-]{6,}", title) for title in table.header):
        raise BadInput(f"{table.path} has no header; give its first line a column called Name.")
    layout, further = layout_of(table), table.own_columns(*_FURTHER)
    used = [*layout.columns, *further]
    refuse_unlisted_parties(table, used)
    entries: list[Entry] = []
    faults = []
    for row in table.rows:
        try:
            row.check(layout.columns)
            if any(map(words, row.cells)):
                entries += _entries(row, layout, further)
        except BadInput as error:
            faults.append(f"Line {row.line}: {str(error).rstrip('.')}.")
    if faults:
        more = [f"Rows with a fault: {len(faults):,}."] if len(faults) > 5 else []
        raise BadInput(" ".join([*faults[:5], *more]))
    warnings = warnings_for(table, used)
    if unused := [title for at, title in unread_columns(table, used) if table.header[at].strip()]:
        warnings.append(f"Nothing is matched by these columns: {', '.join(unused)}.")
    return entries, warnings


def _entries(row: Row, layout: NameColumns, further: Sequence[Column]) -> Iterator[Entry]:
    """The row's subject with its aliases, and then everyone else whom the row names."""

    def cells(field: str) -> list[str]:
        return [text for column in further if column.field == field and (text := row.text(column))]

    topics = re.findall(r"[\w.]+", " ".join(cells("topic")).lower())
    listing = {
        "topic": own_topic([{"pep": "role.pep", "sanctions": "sanction"}.get(it, it) for it in topics]),
        "remarks": " ".join(" ".join(cells("remarks")).split()),
    }
    subject = whole_names({field: row.text(column) for field, column in layout.subject.items()})
    names = [name for name in subject if words(name) and not is_placeholder(name)]
    others = [text for column in layout.other_names if could_be_name(text := row.text(column))]
    people = read_people(row, layout.people)
    if not names:
        names, others = others[:1], others[1:]
    if not names and not people:
        raise BadInput("The name is blank")
    if names:
        aliases = [name for column in layout.trading_names for name in every_name(row.text(column))]
        aliases += [piece for name in names for piece in split_list(name) if is_whole_name(piece)]
        party = as_party(read_details(row, layout.details) | {"name": names[0]})
        codes = [code for text in (*cells("lei"), *cells("iban")) for code in re.split("[;,|\n]", text)]
        yield _entry(party, [*names[1:], *filter(could_be_name, aliases)], codes, listing)
    for fields in (*({"name": name} for name in others), *people):
        yield _entry(as_party(fields), (), (), listing)


def _entry(party: Party, aliases: Sequence[str], codes: Sequence[str], listing: Mapping[str, str]) -> Entry:
    """`codes` are its LEIs and IBANs."""
    kind: EntryKind = kind_by_name(party.name) if party.kind == "other" else party.kind
    if party.kind == "other" and party.birth_date:
        kind = "person"
    numbers = [Number(number=code.strip()) for code in codes]
    if party.number and kind != "person":
        numbers.append(Number(number=party.number, country=party.country))
    return Entry.model_validate(
        {
            "id": digest(words(party.name), party.birth_date, number_key(party.number or ""))[:12],
            "kind": kind,
            "names": [normalize("NFC", name) for name in (party.name, *aliases)],
            "asset_freeze": False,
            "birth_dates": [party.birth_date or ""],
            "countries": [party.nationality or ""],
            "numbers": [number for number in numbers if number_key(number.number)],
            **listing,
        }
    )
