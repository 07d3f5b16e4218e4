"""The form that starts a check: the request that it stands for, and what is wrong with each field."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest
from typing import Any, Self

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from werkzeug.datastructures import MultiDict

from kyb.domain.run.request import INCOMING, Business, DeclaredParty, Request, owning_nothing_named

_FIELDS = (
    "name",
    "country",
    "number",
    "reference",
    "lei",
    "vat",
    "iban",
    "address",
    "website",
    "profile",
    "entity_kind",
    "ends",
)
_PARTY_FIELDS = (
    "name",
    "kind",
    "roles",
    "pct",
    "owns",
    "birth_date",
    "nationality",
    "number",
    "country",
    "ends",
)
_SHARE = re.compile(r"[0-9]{1,9}(\.[0-9]*)?|\.[0-9]+")
# Three thirds, each typed as 33.34, are not worth a question.
_ROUNDING_PCT = Decimal("0.05")

_NOT_A_SHARE = "Write the share as a number, such as 25 or 25.5."
_WORDING = {
    "missing": "This is needed.",
    "string_too_long": "Use at most {max_length} characters.",
    "too_long": "Give at most {max_length}.",
    "decimal_parsing": _NOT_A_SHARE,
    "finite_number": _NOT_A_SHARE,
    "greater_than": "A share must be more than 0%. Leave it empty if you do not know it.",
    "less_than_equal": "A share cannot be more than 100%.",
    "literal_error": "Choose one from the list.",
}


@dataclass(frozen=True)
class CheckForm:
    typed: MultiDict[str, str]
    rows: list[dict[str, str]]
    """The declared parties, as typed. Rows in which nothing was typed are left out."""

    @classmethod
    def read(cls, typed: MultiDict[str, str]) -> Self:
        columns = (typed.getlist(f"party_{name}") for name in _PARTY_FIELDS)
        rows = (dict(zip(_PARTY_FIELDS, row, strict=True)) for row in zip_longest(*columns, fillvalue=""))
        free_text = set(_PARTY_FIELDS) - {"kind", "roles", "ends"}
        return cls(typed, [row for row in rows if any(row[name].strip() for name in free_text)])

    def request(self) -> dict[str, Any]:
        fields = {name: self.typed.get(name, "").strip() or None for name in _FIELDS}
        business = {
            name: text for name in Business.model_fields if (text := self.typed.get(name, "").strip())
        }
        # What is left out, the customer keeps from before.
        return fields | {
            "trading_names": list(filter(str.strip, self.typed.get("trading_names", "").splitlines()))
            or None,
            "people": [_declared(row) for row in self.rows] or None,
            "business": business or None,
            "fresh": "fresh" in self.typed,
        }

    def faults(self) -> dict[str, str]:
        """By field, as `vat` or `people.1.pct`. All are found at once, so that one correction is enough."""
        faults = dict(self._invalid_fields())
        parties = [
            DeclaredParty.model_construct(name=_tidy(row["name"]), kind=_kind(row), owns=_tidy(row["owns"]))  # type: ignore[arg-type]
            for row in self.rows
        ]
        for index in owning_nothing_named(_tidy(self.typed.get("name", "")), parties):
            faults[f"people.{index}.owns"] = "Name a company that has a row here, or leave this empty."
        if "shares_as_declared" not in self.typed and (excess := " ".join(self._excess_shares())):
            faults["shares"] = excess
        return faults

    def _invalid_fields(self) -> Iterator[tuple[str, str]]:
        try:
            Request.model_validate(self.request(), context=INCOMING)
        except ValidationError as error:
            for problem in error.errors():
                depth = 3 if problem["loc"][:1] == ("people",) else 1
                place = problem["loc"][1:2] if problem["loc"][:1] == ("business",) else problem["loc"][:depth]
                # A row's one rule across fields is about its kind.
                place += ("kind",) if len(place) == 2 else ()
                # The one rule across fields has no place of its own, and `faults` applies it to each row.
                if place:
                    yield ".".join(map(str, place)), _in_plain_words(problem)

    def _excess_shares(self) -> Iterator[str]:
        company = _tidy(self.typed.get("name", ""))
        totals: dict[str, Decimal] = defaultdict(Decimal)
        names: dict[str, str] = {}
        for row in self.rows:
            share, owned = share_of(row["pct"]), _tidy(row["owns"]) or company
            if share and share <= 100:
                totals[owned.casefold()] += share
                names.setdefault(owned.casefold(), owned or "the company")
        for owned, total in totals.items():
            if total > 100 + _ROUNDING_PCT:
                yield f"The shares in {names[owned]} add up to {float(total):g}%."


def share_of(typed: str) -> Decimal | None:
    share = _share(typed)
    return Decimal(share) if _SHARE.fullmatch(share) else None


def _declared(row: dict[str, str]) -> dict[str, object]:
    given = {name: text.strip() or None for name, text in row.items()}
    entity_kind = row["kind"] if row["kind"] not in ("", "person", "company") else None
    return {
        **given,
        "kind": _kind(row),
        "entity_kind": entity_kind,
        "roles": row["roles"].split(),
        "pct": _share(row["pct"]) or None,
    }


def _kind(row: dict[str, str]) -> str:
    """One list offers a person and every kind of organisation."""
    return "person" if row["kind"] in ("", "person") else "company"


def _share(typed: str) -> str:
    """No share reaches a thousand, so a comma can only be the decimal mark."""
    return typed.replace("%", "").strip().replace(",", ".")


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _in_plain_words(problem: ErrorDetails) -> str:
    if problem["loc"] == ("business", "monthly_volume"):
        return "Write the amount in digits alone, such as 25000."
    if wording := _WORDING.get(problem["type"]):
        return wording.format_map(problem.get("ctx", {}))
    # Our own messages follow a field's name in the API, as in "country: is not a known country".
    message = problem["msg"].removeprefix("Value error, ")
    if message.startswith(("is ", "holds ")):
        message = f"this {message}"
    message = message.replace("`vat`", "the VAT number").rstrip(".")
    return f"{message[:1].upper()}{message[1:]}."
