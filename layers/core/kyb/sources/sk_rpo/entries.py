"""The RPO gives each field as a list of entries, which have a `validTo` once they have ended."""

import iso3166

from kyb.sources.fields import Row, as_rows


def entries(record: Row, field: str) -> list[Row]:
    listed = record.get(field)
    return [] if listed is None else as_rows(listed)


def current(record: Row, field: str) -> list[Row]:
    return [entry for entry in entries(record, field) if not entry.get("validTo")]


def latest(record: Row, field: str) -> Row:
    """The current entry or, of a company that has ended, the last."""
    return max(entries(record, field), key=lambda entry: entry.get("validTo") or "9999", default={})


def country(address: Row) -> str | None:
    numeric = str(address.get("country", {}).get("code", "")).zfill(3)
    known = iso3166.countries_by_numeric.get(numeric)
    return known.alpha2 if known else None
