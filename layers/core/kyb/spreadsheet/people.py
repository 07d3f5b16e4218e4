"""The owners, directors and others that a row names, in columns such as `UBO 1 Name` and `UBO 1 %`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kyb.domain.errors import BadInput
from kyb.domain.identity.country import parse_jurisdiction
from kyb.domain.identity.legal_forms import words
from kyb.domain.identity.people import is_personal
from kyb.domain.run import kinds
from kyb.spreadsheet.cells import (
    is_placeholder,
    is_whole_name,
    is_wrapped_name,
    read_identifier,
    read_kind,
    read_share,
    split_list,
)
from kyb.spreadsheet.doubts import could_be_name
from kyb.spreadsheet.headers import Column, has_word, roles_in
from kyb.spreadsheet.places import riskiest_place
from kyb.spreadsheet.rows import Row

Declared = dict[str, Any]
"""An entry of a request's `people`."""
Slot = dict[str, Column]
"""The columns about one person, by field."""

NAME_PARTS = ("given_name", "middle_name", "family_name")

_SHARE_AFTER_NAME = re.compile(r"[\s,:(\[–-]{1,5}(\d[\d.,]{0,9} ?%)[)\]]?$")
_COMMA = re.compile(r",(?!\d)|\s/\s")
_AND = re.compile(r"\s(?:and|&|\+)\s")


@dataclass(frozen=True)
class _Cell:
    column: Column
    text: str
    """The part of it that is about one person."""


def slots(columns: Iterable[Column]) -> list[Slot]:
    """A header that comes again, as in `UBO, %, UBO, %`, begins another person."""
    found: list[Slot] = []
    latest: dict[tuple[str, str], Slot] = {}
    for column in (column for column in columns if column.role):
        person = column.role, column.number
        if person not in latest or column.field in latest[person]:
            latest[person] = {}
            found.append(latest[person])
        latest[person][column.field] = column
    return found


def whole_names(texts: Mapping[str, str]) -> list[str]:
    """From `name` and the parts of a name. Beside one part alone, `name` may hold just the other part."""
    name = texts.get("name", "")
    given, middle, family = (texts.get(part, "") for part in NAME_PARTS)
    from_parts = " ".join(filter(None, (given, middle, family)))
    if set(words(from_parts)) <= set(words(name)):
        return [name] if name else []
    if name and given and family:
        return [name, from_parts]
    return [" ".join(filter(None, (given or name, middle, family or (name if given else ""))))]


def read_people(row: Row, people: Sequence[Slot], entity_kind: object = None) -> list[Declared]:
    """A detail that cannot be read is left out with a note, so that the name is still screened."""
    named = [(name, slot, cells) for slot in people for name, cells in _named(row, slot)]
    shares = [cells["pct"].text for _, _, cells in named if "pct" in cells]
    may_be_fractions = all("%" not in text and (read_share(text) or 0) <= 1 for text in shares)
    owning = ("parent", "partner") if entity_kind == "partnership" else ("parent",)
    declared = [_declared(row, *person, owning, may_be_fractions=may_be_fractions) for person in named]
    return merged(_in_their_trust(declared) if entity_kind in (None, "company") else declared)


def refuse_nominees(row: Row, people: Sequence[Slot]) -> None:
    """A request has no such role, so a nominee would pass for the owner."""
    for column in (slot["role"] for slot in people if "role" in slot):
        if has_word(role := row.text(column), "about_nominees") and roles_in(role) != ["director"]:
            raise BadInput(
                f"{column.title.strip()}: “{role[:60]}” holds for somebody else; name that person as "
                "the owner, and give the nominee the role Other, with no share"
            )


def _in_their_trust(people: list[Declared]) -> list[Declared]:
    """A company has no settlor or trustee. Where one trust holds it, they are that trust's."""
    trusts = [it["name"] for it in people if it.get("entity_kind") == "trust"]
    if len(trusts) != 1:
        return people
    roles = set(kinds.kind("trust").roles)
    return [
        {"owns": trusts[0]} | it if it["roles"] and roles.issuperset(it["roles"]) else it for it in people
    ]


def merged(people: Iterable[Declared]) -> list[Declared]:
    """Someone who is named twice, as an owner and as a director, is one entry unless the details differ."""
    entries: list[Declared] = []
    for person in people:
        for at, entry in enumerate(entries):
            shared = (entry.keys() & person.keys()) - {"name", "roles"}
            is_namesake = entry["name"].casefold() == person["name"].casefold()
            holds_alike = entry.get("owns") == person.get("owns")
            if is_namesake and holds_alike and all(entry[field] == person[field] for field in shared):
                entries[at] = (
                    person | entry | {"roles": list(dict.fromkeys(entry["roles"] + person["roles"]))}
                )
                break
        else:
            entries.append(person)
    return entries


def _named(row: Row, slot: Slot) -> Iterator[tuple[str, dict[str, _Cell]]]:
    texts = {field: text for field, column in slot.items() if (text := row.text(column))}
    name_columns = [slot[field] for field in texts if slot[field].is_name]
    details = [slot[field] for field in texts if not slot[field].is_name]
    if not name_columns:
        for column in details:
            if column.field not in ("kind", "role") and read_share(texts[column.field]) != 0:
                row.note(column, "has no name beside it, so it is left out")
        return
    names = [name for text in whole_names(texts) for name in _split_names(row, name_columns[0], text)]
    for at, name in enumerate(names):
        if not could_be_name(name):
            row.note(name_columns[0], "is not a name, so it is left out")
            continue
        cells = {}
        for column in details:
            parts = split_list(texts[column.field]) if len(names) > 1 else [texts[column.field]]
            if len(parts) != len(names):
                row.note(column, "does not give one value for each name, so it is left out")
            elif not is_placeholder(parts[at]):
                cells[column.field] = _Cell(column, parts[at])
        if share := _SHARE_AFTER_NAME.search(name):
            cells.setdefault("pct", _Cell(name_columns[0], share[1]))
        yield _SHARE_AFTER_NAME.sub("", name), cells


def _split_names(row: Row, column: Column, text: str) -> list[str]:
    """A comma or an "and" parts names only where each side could be a whole one: not `Quillon, Ada`."""
    if is_wrapped_name(text):
        row.note(column, "is read as one name; if it is several, put semicolons between them")
        return [" ".join(text.split())]
    names = split_list(text)
    if len(names) != 1:
        return names
    parts = _COMMA.split(text) if column.plural or not column.number else [text]
    if not all(map(_could_stand_alone, parts)):
        parts = [text]
    names = []
    for part in parts:
        joined = _AND.split(part)
        names += (
            joined if is_personal(part.replace("&", "")) and all(map(_could_stand_alone, joined)) else [part]
        )
    if len(names) > 1:
        row.note(column, "is read as several names; if it is not, or to say so, put semicolons between names")
    return [name.strip() for name in names]


def _could_stand_alone(text: str) -> bool:
    return is_whole_name(_SHARE_AFTER_NAME.sub("", text.strip()))


def _declared(
    row: Row, name: str, slot: Slot, cells: Mapping[str, _Cell], owning: Sequence[str], may_be_fractions: bool
) -> Declared:
    headed_as = roles_in(next(iter(slot.values())).role)
    stated = roles_in(cells["role"].text) if "role" in cells else []
    # Under `Owner/Director`, the row's own word says which.
    roles = stated if stated and len(headed_as) > 1 else [*headed_as, *stated]
    is_company = "parent" in roles or "number" in cells or not is_personal(name)
    meant = ["owner" if role in owning else role for role in roles]
    person: Declared = {
        "name": name,
        "kind": "company" if is_company and "birth_date" not in cells else "person",
        "roles": list(dict.fromkeys(role for role in meant if role in kinds.table().roles)),
    }
    for field, cell in cells.items():
        if field != "role" and (value := _detail(row, cell, field, may_be_fractions)):
            person[field] = value
    entity_kind = kinds.read_kind(cells["kind"].text) if "kind" in cells else None
    if entity_kind not in (None, "company", "sole_trader"):
        person |= {"kind": "company", "entity_kind": entity_kind}
    return person | {"kind": "company"} if "ends" in person else person


def _detail(row: Row, cell: _Cell, field: str, may_be_fractions: bool) -> str | float | None:
    match field:
        case "birth_date":
            return row.birth_date(cell.column, cell.text)
        case "pct":
            return _share(row, cell, may_be_fractions)
        case "number":
            return read_identifier(cell.column.title, cell.text)
        case "kind":
            kind = read_kind(cell.text)
            return None if kind == "other" else kind
        case "ends":
            if not (ending := kinds.read_ending(cell.text)):
                row.note(cell.column, "is not one that kyb knows, so it is left out")
            return ending
        case "country" if not parse_jurisdiction(cell.text):
            place = riskiest_place(cell.text)
            if place:
                row.note(cell.column, f"is not one country's name, so {place} is taken")
            else:
                row.note(cell.column, "is not a known country, so it is left out")
            return place
    return cell.text


def _share(row: Row, cell: _Cell, may_be_fractions: bool) -> float | None:
    share = read_share(cell.text)
    if share is None or share > 100:
        row.note(cell.column, "is not one percentage, so the share is left out")
        return None
    if share and may_be_fractions:
        row.note(cell.column, "could be a fraction or a percentage, so the share is left out; add a % sign")
        return None
    if re.fullmatch(r"\d+,\d{3}", cell.text):
        row.note(cell.column, "could be a count of shares, so it is left out; add a % sign if it is none")
        return None
    return float(share)
