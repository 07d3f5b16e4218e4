"""Where a row's customer stood in an earlier system. What is doubtful here is an error, and never a note."""

import re
from collections.abc import Mapping

from kyb.domain.customer.imported import CONCERN_LENGTH, ESCALATED
from kyb.domain.errors import BadInput
from kyb.domain.identity.legal_forms import words
from kyb.spreadsheet.cells import split_list
from kyb.spreadsheet.dates import read_day, stated_order
from kyb.spreadsheet.headers import Column, meaning_of
from kyb.spreadsheet.rows import Row

DAYS = ("approved_on", "last_review", "next_review", "ended_on")
HITS = ("cleared_hits", "true_matches")
FLAGS = ("open_concerns", "legal_hold")
FIELDS = ("status", "approved_by", "rating", *DAYS, *HITS, *FLAGS, "also_watched", "metadata", "documents")

_HIT = re.compile(r"(?P<list>[\w -]+?) ?: ?(?P<entry_id>[^\s()]+) ?(\((?P<party_name>.+)\))?")
_COMMA_BEFORE_HIT = re.compile(r",\s*(?=[\w -]+:)")
_WATCHED = re.compile(
    r"(?P<name>.+?)(\s*\((?P<birth_date>\d{4}(-\d\d){0,2})\))?"
    r"(\s*\[((?P<country>[A-Z-]{2,6}):)?(?P<number>[^]]*\d[^]]*)\])?"
)
_LIST_NAMES = {"ofac": "ofac_sdn", "sdn": "ofac_sdn"}


def read_standing(row: Row, columns: Mapping[str, Column]) -> dict[str, object]:
    """The fields of a `Standing` that the row states, with its `documents` and `metadata`."""
    stated = {}
    for field, column in columns.items():
        text = row.text(column)
        if text and not (field in FLAGS and _says_no(text)):
            try:
                stated[field] = _value(field, text, stated_order(column.title) or row.date_order)
            except BadInput as error:
                raise BadInput(f"{column.title.strip()}: “{text[:60]}” {error}") from None
    return stated


def worded_rating(text: str) -> str:
    """`3 - High` says which end of its scale is which, and a number alone does not."""
    return " ".join(word for word in words(text) if not word.isdigit())


def _value(field: str, text: str, date_order: str | None) -> object:
    if field in DAYS:
        return read_day(text, date_order)
    if field in HITS:
        return [_hit(part) for listed in split_list(text) for part in _COMMA_BEFORE_HIT.split(listed)]
    match field:
        case "documents":
            return split_list(text)
        case "open_concerns":
            return [_concern(part) for part in text.split("|") if part.strip()]
        case "also_watched":
            return [named.groupdict() for part in split_list(text) if (named := _WATCHED.fullmatch(part))]
        case "legal_hold":
            return text[:CONCERN_LENGTH]
        case "status":
            return _one_of("statuses", text, "active, applicant, rejected, closed or restricted")
        case "rating":
            return _one_of("ratings", worded_rating(text), "low, medium or high")
    return text


def _says_no(text: str) -> bool:
    """Only one word does, since "Not screened" is a concern."""
    return " " not in text and meaning_of("flags", text) == "no"


def _concern(text: str) -> str:
    tidy = " ".join(text.split())[:CONCERN_LENGTH].strip()
    return ESCALATED if tidy.lower() == ESCALATED else tidy


def _one_of(section: str, text: str, choices: str) -> str:
    if meaning := meaning_of(section, text):
        return meaning
    raise BadInput(f"could mean more than one thing; write {choices}")


def _hit(text: str) -> dict[str, str | None]:
    hit = _HIT.fullmatch(" ".join(text[:400].split()))
    if hit is None:
        raise BadInput(
            "does not name a list and an entry; write ofac_sdn:12345, with semicolons between hits"
        )
    name = hit["list"].lower()
    name = re.sub("[ -]", "_", name) if name.startswith("ofac") or " " in name else name
    return hit.groupdict() | {"list": _LIST_NAMES.get(name, name)}
