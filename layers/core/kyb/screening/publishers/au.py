"""Australia's consolidated list, from DFAT: a workbook with a row for each name."""

import io
import re
import zipfile
import zlib
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import ParseError

from kyb.domain.value import digest
from kyb.screening.entry import Edition, Entry, EntryKind, Number
from kyb.screening.readers.markup import edition, moment, named
from kyb.screening.readers.prose import SPREADSHEET_DAY_ZERO, birth_date, labelled_numbers

Row = dict[str, str]

_KINDS: dict[str, EntryKind] = {"individual": "person", "entity": "company", "vessel": "craft"}
_NAME = "name of individual or entity"
_COLUMNS = "columns Reference, Type and Name of Individual or Entity"
_LONGEST_NOTES = 100
_REMARK_IN_NAME = re.compile(r"\((?:previously|formerly) listed as[^()]*\)", re.IGNORECASE)


def read(content: bytes) -> Edition:
    rows = _rows(content)
    parties: dict[str, list[Row]] = {}
    ids: dict[str, str] = {}
    for row in rows:
        # `1000a` is another name of `1000`. A reference has also been given to a second party.
        number = re.sub(r"(?<=\d)[a-z]+$", "", row["reference"].lower()) or row[_NAME]
        is_reused = number == row["reference"] and _is_primary(row)
        if is_reused and any(map(_is_primary, parties.get(number, ()))):
            ids[number] = f"{number}-{digest(row[_NAME])[:6]}"
        parties.setdefault(ids.get(number, number), []).append(row)
    changed = (moment(row.get("control date", "")[:10], "%Y-%m-%d") for row in rows)
    last_change = max(filter(None, changed), default=None)
    return edition([named(_entry, party) for party in parties.items()], last_change)


def _rows(content: bytes) -> list[Row]:
    # Imported here, since no screening needs it.
    from openpyxl import load_workbook

    try:
        sheets = {}
        for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            # A sheet may state its own size wrongly.
            sheet.reset_dimensions()
            lines = (list(map(_text, cells)) for cells in sheet.iter_rows(values_only=True))
            sheets[sheet.title] = list(filter(any, lines))
    except (zipfile.BadZipFile, zlib.error, ParseError, LookupError, OSError, EOFError):
        raise ValueError("it is cut short, or is not the published XLSX") from None
    rows = [row for title, lines in sheets.items() for row in _under_header(title, lines)]
    if not rows:
        raise ValueError(f"it has no {_COLUMNS}")
    # A sheet may repeat another's rows.
    return list({tuple(row.items()): row for row in rows}.values())


def _under_header(title: str, lines: list[list[str]]) -> list[Row]:
    """A sheet of notes gives none. One that lists parties under no known header must not be passed over."""
    for at, line in enumerate(lines[:10]):
        header = [cell.lower() for cell in line]
        if {"reference", "type", _NAME} <= set(header):
            blank = dict.fromkeys(header, "")
            return [blank | dict(zip(header, cells, strict=False)) for cells in lines[at + 1 :]]
    parties = [line for line in lines if not _KINDS.keys().isdisjoint(map(str.lower, line))]
    if len(parties) > len(lines) / 2 or len(lines) > _LONGEST_NOTES:
        raise ValueError(f"its sheet {title!r} has no {_COLUMNS}")
    return []


def _text(cell: Any) -> str:
    if isinstance(cell, datetime):
        # A bare year in a cell that is formatted as a date comes out as a day of 1905.
        serial = (cell.date() - SPREADSHEET_DAY_ZERO).days
        return str(serial) if 1900 <= serial <= 2100 else cell.date().isoformat()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else " ".join(str(cell).replace("_x000D_", " ").split())


def _is_primary(row: Row) -> bool:
    return row.get("name type", "").lower() == "primary name"


def _entry(party: tuple[str, list[Row]]) -> Entry:
    entry_id, rows = party[0], sorted(party[1], key=lambda row: not _is_primary(row))

    def column(title: str) -> list[str]:
        return list(dict.fromkeys(row[title] for row in rows if row.get(title)))

    kind = _KINDS.get(rows[0]["type"].lower(), "unknown")
    strong: list[str] = []
    weak: list[str] = []
    for row in rows:
        is_weak = row.get("alias strength", "").lower() == "weak" and not _is_primary(row)
        (weak if is_weak else strong).append(_REMARK_IN_NAME.sub("", row[_NAME]).strip("; "))
    remarks = " ".join(column("additional information"))
    numbers = (*labelled_numbers(remarks), *(Number(number=imo) for imo in column("imo number")))
    dates = (each for cell in column("date of birth") for each in re.split(r"(?<=\d{4}) ?[,;]", cell))
    return Entry(
        id=entry_id,
        kind=kind,
        names=tuple(strong or weak),
        weak_aliases=tuple(weak if strong else ()),
        programmes=tuple(column("committees")),
        asset_freeze=rows[0].get("targeted financial sanction", "").lower() != "false",
        birth_dates=tuple(map(birth_date, dates)) if kind == "person" else (),
        countries=tuple(column("citizenship")),
        numbers=() if kind == "person" else numbers,
        remarks=remarks,
    )
