"""A row's kind of customer, and what it does. A cell that cannot be read is left out with a note."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from kyb.domain.identity.country import parse_jurisdiction, split_places
from kyb.domain.run.activity import ActivityCode, risky_activities
from kyb.domain.run.kinds import read_ending, read_kind
from kyb.domain.run.policy import load_policy
from kyb.domain.run.request import Business
from kyb.spreadsheet.cells import read_identifier
from kyb.spreadsheet.headers import Column
from kyb.spreadsheet.places import high_risk_places, riskiest_place
from kyb.spreadsheet.rows import Row

FIELDS = ("entity_kind", "kind", "ends", *Business.model_fields)

_SYMBOLS = {"€": "EUR", "£": "GBP"}
_AMOUNT = re.compile(
    r"(?P<before>[A-Z]{3}|[€£$])? ?(?P<whole>\d{1,3}([.,' ]\d{3})+|\d+)([.,](?P<cents>\d{1,2}))? ?"
    r"(?P<scale>[KM])? ?(?P<after>[A-Z]{3}|[€£$])?"
)
_SCALES = {"K": 1_000, "M": 1_000_000}
_CODE = re.compile(r"\d\d[.,]?\d\d")
_BRACKETS = re.compile(r"\([^()]*\)")
_CODE_WITH_TITLE = re.compile(r"(\S*\d\w?)[\s:–-]+\D+")


def read_business(row: Row, columns: Mapping[str, Column], places: Sequence[Column]) -> dict[str, object]:
    """As fields of a request. `places` are addresses for which a request has no field."""
    fields: dict[str, object] = {}
    business: dict[str, Any] = {}
    for field, column in columns.items():
        if not (text := " ".join(row.text(column).split())):
            continue
        if field in ("entity_kind", "ends"):
            if known := read_kind(text) if field == "entity_kind" else read_ending(text):
                fields[field] = known
            else:
                row.note(column, "is not one that kyb knows, so it is left out")
            continue
        stated = _stated(row, column, field, text)
        try:
            Business.model_validate(stated)
        except ValidationError:
            row.note(column, "cannot be read as one value, so it is left out")
        else:
            business |= stated
    if risky := list(high_risk_places(row, places)):
        business["countries"] = list(dict.fromkeys((*business.get("countries", ()), *risky)))
    return fields | ({"business": business} if business else {})


def _stated(row: Row, column: Column, field: str, text: str) -> dict[str, object]:
    match field:
        case "countries":
            written = split_places(row.text(column))
            places = [it if parse_jurisdiction(it) else riskiest_place(it) or it for it in written]
            if unknown := [place for place in places if not parse_jurisdiction(place)]:
                row.note(
                    column, f"names {unknown[0][:40]}, which is not a known country, so that is left out"
                )
            return {field: [place for place in places if place not in unknown]}
        case "monthly_volume" if amount := _AMOUNT.fullmatch(text.upper()):
            whole = re.sub(r"\D", "", amount["whole"])
            volume = float(f"{whole}.{amount['cents'] or 0}") * _SCALES.get(amount["scale"], 1)
            # A dollar sign does not say whose dollars.
            unit = (amount["before"] or amount["after"] or "").strip("$")
            return {field: volume} | ({"currency": _SYMBOLS.get(unit, unit)} if unit else {})
        case "currency":
            return {field: _SYMBOLS.get(text, text)}
        case "mcc" | "nace" if len(codes := _CODE.findall(_BRACKETS.sub("", text))) > 1:
            code = _riskiest_code(field, codes)
            row.note(column, f"has several codes, so {code} is taken")
            return {field: code}
        case "mcc" | "nace":
            text = _BRACKETS.sub("", text).strip()
            titled = _CODE_WITH_TITLE.fullmatch(text)
            code = titled[1] if titled else text.lstrip("'")
            return {field: read_identifier(field, code) if field == "mcc" else code.replace(",", ".")}
    return {field: text}


def _riskiest_code(scheme: str, codes: Sequence[str]) -> str:
    """By the shipped policy, since a stack's own is not at hand where its file is read."""

    def gravity(code: str) -> tuple[bool, int]:
        found = risky_activities(None, [ActivityCode(scheme, code)], load_policy().rating)
        return max(((it.rule.restricted, it.rule.points) for it in found), default=(False, 0))

    return max(codes, key=gravity).replace(",", ".")
