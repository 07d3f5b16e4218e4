"""Turns a spreadsheet's rows into requests."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kyb.domain.errors import BadInput, TooLarge
from kyb.domain.request import Request, parse_request
from kyb.domain.value import digest
from kyb_cli.spreadsheet.table import Row, Table, read_table

MAX_ROWS = 10_000


def _numbered(*words: str) -> list[str]:
    return [f"{word} {ending}" for word in words for ending in ("number", "no", "nr", "num")]


_PARTIES = ("company", "business", "entity", "organisation", "organization")
_TRADERS = ("customer", "client", "supplier", "vendor", "merchant", "counterparty")
_REGISTRATIONS = ("reg", "registration", "register", "registry", "registered")
_COLUMNS = {
    "name": [f"{word} name" for word in (*_PARTIES, "legal", "registered", "legal entity", "firm")],
    "country": [
        *(f"country of {word}" for word in ("incorporation", "registration")),
        *(f"{word} country" for word in ("incorporation", "registration", "registered", "company")),
        "jurisdiction of incorporation",
    ],
    "number": [
        *_numbered("company", "co", "org", "organisation", "organization", "companies house", "krs"),
        *_numbered(*_REGISTRATIONS, *(f"{who} {word}" for who in _PARTIES for word in _REGISTRATIONS)),
        *("crn", "krs", "siren"),
    ],
    "lei": [*_numbered("lei"), "lei code", "legal entity identifier"],
    "vat": [*_numbered("vat", "vat reg", "vat registration"), "vat id", "nip"],
    "iban": _numbered("iban"),
    "address": ["registered address", "registered office", "registered office address"],
    "website": ["company website"],
    "trading_name": ["trading as", "trade name", "dba"],
    "reference": [f"{who} {word}" for who in _TRADERS for word in ("ref", "reference")],
}
_VAGUE = {
    "name": [*_PARTIES, *_TRADERS, *(f"{who} name" for who in _TRADERS), "firm", "legal entity"],
    "country": ["country code", "jurisdiction", "jurisdiction code", "iso country", "country iso"],
    "number": ["siret", "registration", "reg", "registration id"],
    "reference": ["ref", *_numbered("ref", "reference"), *(f"{who} id" for who in _TRADERS)],
}
_IDENTIFIERS = ("number", "lei", "vat", "iban")
_PLACEHOLDER = re.compile(r"#?n/?a|n\.a\.|none|null|nan|unknown|tb[acd]|[-–—?]+", re.IGNORECASE)
_EXPONENT = re.compile(r"\d([.,]\d+)?e\+\d+|\d[.,]\d+e\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    row: Row
    request: Request | None
    error: str | None = None
    """Why the row gives no request."""


@dataclass(frozen=True)
class Sheet:
    table: Table
    entries: list[Entry]

    @property
    def requests(self) -> list[Request]:
        """Without duplicates."""
        distinct: dict[str, Request] = {}
        for entry in self.entries:
            if entry.request:
                distinct.setdefault(fingerprint(entry.request), entry.request)
        return list(distinct.values())


def fingerprint(request: Request) -> str:
    """The same for rows that ask the same, however their names are capitalised."""
    return digest(request.name.casefold(), request.model_dump(mode="json", exclude={"name"}))


def read_sheet(path: Path, defaults: Mapping[str, object]) -> Sheet:
    """`defaults` are fields of a request, for rows that do not give their own."""
    try:
        parse_request(json.dumps({"name": "any", "country": "GB", **defaults}))
    except BadInput as error:
        raise BadInput(f"--{error}") from None
    table = read_table(path, _COLUMNS, ["name"], _VAGUE)
    if "country" not in (*table.positions, *defaults):
        raise BadInput(f"{path} has no country column. Add one, or give --country for all its rows.")
    if not table.rows:
        raise BadInput(f"{path} has a header and no rows.")
    if len(table.rows) > MAX_ROWS:
        raise TooLarge(f"{path} has more than {MAX_ROWS:,} rows; split it.")
    return Sheet(table, [_entry(row, defaults) for row in table.rows])


def _entry(row: Row, defaults: Mapping[str, object]) -> Entry:
    try:
        return Entry(row, parse_request(json.dumps({**defaults, **_fields(row)}, ensure_ascii=False)))
    except BadInput as error:
        return Entry(row, None, str(error).replace("Field required", "is blank"))


def _fields(row: Row) -> dict[str, object]:
    if row.fault:
        raise BadInput(row.fault)
    if re.fullmatch(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!)", row.fields.get("name", "")):
        raise BadInput("name: holds a spreadsheet's error value")
    # "NA" is also Namibia, and any word may be a name.
    fields: dict[str, object] = {
        field: _identifier(field, text) if field in _IDENTIFIERS else text
        for field, text in row.fields.items()
        if field in ("name", "country") or not _PLACEHOLDER.fullmatch(text)
    }
    if trading_name := fields.pop("trading_name", None):
        fields["trading_names"] = [trading_name]
    return fields


def _identifier(field: str, text: str) -> str:
    """Undoes what a spreadsheet does to a number, and what people do to stop it."""
    if _EXPONENT.fullmatch(text):
        raise BadInput(f"{field}: a spreadsheet rounded it to {text[:30]}; format the column as text")
    disguised = re.fullmatch(r"""(\d+)[.,]00?|="(.+)"|'(.+)""", text)
    return next(filter(None, disguised.groups())) if disguised else text
