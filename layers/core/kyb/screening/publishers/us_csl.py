"""The US Consolidated Screening List, as CSV or JSON, without the rows that repeat OFAC's lists."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.value import digest, now
from kyb.screening.entry import Edition, Entry
from kyb.screening.matching.vocabulary import word_class
from kyb.screening.readers.markup import edition, is_json, moment, named, require_fields
from kyb.screening.readers.prose import kind_by_name, merged
from kyb.screening.readers.table import lines_of, records

Row = dict[str, str]

_BLOCKING_ORDER = "13382"
_SUCCESSORS = re.compile(r",? and (?:any|its|all) (?:successor|sub-?unit|subsidiar).*", re.IGNORECASE)
_PARENT = re.compile(r".*\b(?:(?:subordinate|affiliated) (?:institution|entity)|entity:)[\s:–-]*", re.I)
_BARE_ADDRESS = re.compile(r"address \d+", re.IGNORECASE)
_DETAILS = ("federal_register_notice", "license_requirement", "license_policy", "remarks")


def read(content: bytes) -> Edition:
    rows, published_at = _from_json(content) if is_json(content) else (_from_csv(content), None)
    counted = list(filter(_counts, rows))
    require_fields(counted, "alt_names")
    found = edition([named(_entry, row) for row in counted])
    return Edition(merged(found.entries), published_at)


def _from_csv(content: bytes) -> Iterator[Row]:
    return records(lines_of(content), "source", "name")


def _from_json(content: bytes) -> tuple[Iterator[Row], datetime | None]:
    try:
        whole = json.loads(content)
    except ValueError:
        raise ValueError("it is cut short, or is not the published JSON") from None
    results = whole.get("results") if isinstance(whole, dict) else None
    if not isinstance(results, list) or not all(isinstance(result, dict) for result in results):
        raise ValueError("it has no list of `results`")
    rows = ({key: _as_cell(value) for key, value in result.items()} for result in results)
    return rows, moment(str(whole.get("search_performed_at"))[:10], "%Y-%m-%d")


def _as_cell(value: Any) -> str:
    """As the CSV has it. Of an address, only the country is used."""
    if isinstance(value, list):
        return "; ".join(map(_as_cell, value))
    if isinstance(value, dict):
        return _as_cell(value.get("country"))
    return str(value or "").strip()


def _counts(row: Row) -> bool:
    ends = moment(row.get("end_date", "")[:10], "%Y-%m-%d")
    has_expired = ends is not None and ends.date() < now().date()
    repeats_ofac = row.get("source", "").endswith("Treasury Department")
    return not (has_expired or repeats_ofac or _BARE_ADDRESS.fullmatch(row.get("name", "")))


def _entry(row: Row) -> Entry:
    # The abbreviation in a source's label has been changed before.
    source = re.sub(r" \(\w+\)| - .*", "", row.get("source", ""))
    whole = _SUCCESSORS.sub("", " ".join(row.get("name", "").split())).strip(" ,")
    name = _PARENT.sub("", whole) or whole
    aliases = [_alias(written) for written in row.get("alt_names", "").split(";")]
    is_blocked = _BLOCKING_ORDER in row.get("programs", "")
    places = f"{row.get('addresses', '')}; {row.get('country', '')}"
    url = row.get("source_list_url", "")
    return Entry(
        # The publisher's ids change between editions, which would undo every clearance.
        id=digest(source, words(whole), is_blocked)[:12],
        kind=kind_by_name(name),
        names=(name, whole, *(alias for alias in aliases if _is_distinctive(alias))),
        weak_aliases=tuple(alias for alias in aliases if not _is_distinctive(alias)),
        programmes=(source, *row.get("programs", "").split(";")),
        topic="sanction" if is_blocked else "export_control",
        asset_freeze=is_blocked,
        countries=tuple(re.findall(r"\b([A-Z]{2})\s*(?:;|$)", places)),
        remarks="; ".join(" ".join(row[key].split()) for key in _DETAILS if row.get(key)),
        url=url if url.startswith(("http://", "https://")) else None,
    )


def _alias(written: str) -> str:
    return re.sub(r"^and\b", "", _SUCCESSORS.sub("", written).strip()).strip(" ,-")


def _is_distinctive(alias: str) -> bool:
    """The list does not grade its aliases, and some are as bare as `Head Office` or `EC`."""
    stem, forms = split_legal_form(alias)
    is_generic = all(word_class(word, "company") in ("generic", "filler", "loose") for word in stem)
    return len(alias) > 2 and (bool(forms) or len(stem) > 2 or not is_generic)
