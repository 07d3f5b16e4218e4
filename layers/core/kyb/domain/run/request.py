"""The request that names a company. Whatever passes here is tidy and within the stated limits."""

import json
import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    PlainSerializer,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from kyb.domain.errors import BadInput, TooLarge, describe
from kyb.domain.identity import identifiers
from kyb.domain.identity.country import parse_jurisdiction, split_places
from kyb.domain.identity.people import is_personal
from kyb.domain.run.kinds import Ending, EntityKind, Role
from kyb.domain.run.party import Party, Percent, declared_id
from kyb.domain.value import Value, is_none

MAX_REQUEST_BYTES = 65_536
MAX_METADATA_BYTES = 4_096
MAX_KEY_LENGTH = 256
DEMO_MARK = "kyb_demo"
"""In a stored request's metadata, it tells an invented company from a real one. No caller can set it."""
INCOMING = "incoming"
"""The validation context of a new request, as opposed to a stored one."""

World = Literal["real", "demo"]
Profile = Literal["onboarding", "case-analyst", "ownership-analyst"]


def _one_line(text: str) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", text).split())
    if any(unicodedata.category(character) == "Cc" for character in tidy):
        raise ValueError("holds a control character")
    if not tidy:
        raise ValueError("is blank")
    return tidy


def _jurisdiction(text: str) -> str:
    if code := parse_jurisdiction(text):
        return code
    raise ValueError("is not a known country; give a code such as GB or US-DE, or the English name")


def _partial_date(text: str) -> str:
    if not re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
        raise ValueError("write it as 1970, 1970-05 or 1970-05-21")
    try:
        born = date.fromisoformat((text + "-01-01")[:10])
    except ValueError:
        raise ValueError("is not a day of the calendar; the order is year, month, day") from None
    if not date(1880, 1, 1) <= born <= date.today():  # noqa: DTZ011
        raise ValueError("is not a living person's date of birth")
    return text


def _merchant_code(text: str) -> str:
    if not re.fullmatch(r"[0-9]{3,4}", text):
        raise ValueError("is not a merchant category code, which has four digits, such as 5462")
    return text.zfill(4)


def _nace_code(text: str) -> str:
    # As a number, 01.11 loses its first digit. A section's letter and a national suffix may go with it.
    code = re.fullmatch(r"[A-V]? ?([0-9]{2}|[0-9](?=\.))\.?([0-9]{0,2})([./]?[0-9A-Z]{1,3})?", text.upper())
    if not code:
        raise ValueError("is not a NACE code, such as 10.71")
    return f"{code[1]:0>2}.{code[2]}".rstrip(".")


def _unmistakable(amount: object) -> object:
    if isinstance(amount, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", amount.strip()):
        raise ValueError("has a point that may mark thousands or decimals; write it in digits alone")
    return amount


def _currency(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text):
        raise ValueError("is not a currency's code, such as EUR")
    return text.upper()


_BlankIsAbsent = BeforeValidator(
    lambda value: None if isinstance(value, str) and not value.strip() else value
)
_MayBeOneText = BeforeValidator(lambda value: split_places(value) if isinstance(value, str) else value)
Line = Annotated[str, Field(max_length=500), AfterValidator(_one_line)]
Short = Annotated[str, Field(max_length=128), AfterValidator(_one_line)]
OptionalLine = Annotated[Line | None, _BlankIsAbsent]
OptionalShort = Annotated[Short | None, _BlankIsAbsent]
Jurisdiction = Annotated[Short, AfterValidator(_jurisdiction)]
BirthDate = Annotated[Annotated[Short, AfterValidator(_partial_date)] | None, _BlankIsAbsent]
Amount = Annotated[
    Decimal, Field(ge=0, lt=10**15), PlainSerializer(float, return_type=float, when_used="json")
]


class _Strict(Value):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return {
            name: value for name, value in fields.items() if value is not None or name not in cls.model_fields
        }


class Business(_Strict):
    """What the customer says that it does."""

    description: Annotated[
        Annotated[str, Field(max_length=2000), AfterValidator(_one_line)] | None, _BlankIsAbsent
    ] = None
    mcc: Annotated[Annotated[Short, AfterValidator(_merchant_code)] | None, _BlankIsAbsent] = None
    nace: Annotated[Annotated[Short, AfterValidator(_nace_code)] | None, _BlankIsAbsent] = None
    countries: Annotated[tuple[Jurisdiction, ...], _MayBeOneText] = Field((), max_length=250)
    """Where it trades, and where its money comes from or goes."""
    monthly_volume: Annotated[Amount | None, BeforeValidator(_unmistakable), _BlankIsAbsent] = None
    currency: Annotated[Annotated[Short, AfterValidator(_currency)] | None, _BlankIsAbsent] = None
    source_of_funds: OptionalLine = None


class DeclaredParty(_Strict):
    name: Line
    kind: Literal["person", "company"] = "person"
    roles: tuple[Role, ...] = Field((), max_length=10)
    pct: Annotated[Percent, Field(gt=0, le=100)] | None = None
    joint_holding: OptionalLine = Field(None, exclude_if=is_none)
    """Any label, the same for all who hold shares together. The `pct` of each includes those shares."""
    owns: OptionalLine = None
    """The entry in which it holds its share or its roles. By default, the company itself."""
    birth_date: BirthDate = None
    nationality: OptionalShort = None
    number: OptionalShort = None
    country: Annotated[Jurisdiction | None, _BlankIsAbsent] = None
    entity_kind: Annotated[EntityKind | None, _BlankIsAbsent] = Field(None, exclude_if=is_none)
    ends: Annotated[Ending | None, _BlankIsAbsent] = Field(None, exclude_if=is_none)

    @model_validator(mode="before")
    @classmethod
    def _an_entity_is_no_person(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or not (fields.get("entity_kind") or fields.get("ends")):
            return fields
        if fields.get("kind") == "person":
            raise ValueError(
                "a person ends a branch anyway; only an organisation has an entity kind or an end"
            )
        return fields | {"kind": fields.get("kind") or "company"}

    def as_party(self) -> Party:
        own_id = declared_id(self.kind, self.name, self.birth_date, self.number)
        party = Party(id=own_id, **self.model_dump(include=set(Party.model_fields) - {"entity_kind"}))
        # `person` is the default kind, and a company that is left with it must not end a branch.
        if party.kind == "person" and not is_personal(party.name):
            return party.model_copy(update={"kind": "company"})
        return party


class Request(_Strict):
    name: Line
    country: Jurisdiction
    number: OptionalShort = None
    lei: OptionalShort = None
    vat: OptionalShort = None
    iban: OptionalShort = None
    address: OptionalLine = None
    website: OptionalLine = None
    trading_names: tuple[Line, ...] = Field((), max_length=20)
    people: tuple[DeclaredParty, ...] = Field((), max_length=100)
    # These three are written only when they are used, so that a request without them keeps its digests.
    entity_kind: EntityKind = Field("company", exclude_if=lambda kind: kind == "company")
    ends: Annotated[Ending | None, _BlankIsAbsent] = Field(None, exclude_if=is_none)
    business: Business | None = Field(None, exclude_if=is_none)
    profile: Profile = "onboarding"
    metadata: dict[str, JsonValue] = {}
    reference: OptionalShort = None
    idempotency_key: Annotated[Annotated[str, Field(max_length=MAX_KEY_LENGTH)] | None, _BlankIsAbsent] = None
    fresh: bool = False
    """Ask every provider again instead of reading the cache."""

    @property
    def is_demo(self) -> bool:
        return self.metadata.get(DEMO_MARK) is True

    @property
    def world(self) -> World:
        return "demo" if self.is_demo else "real"

    @property
    def parties(self) -> list[Party]:
        return [entry.as_party() for entry in self.people]

    @field_validator("number", "lei", "vat", "iban")
    @classmethod
    def _as_registered(cls, text: str | None, info: ValidationInfo) -> str | None:
        # With a bad country, a number that carries its own prefix or check digits can still be judged.
        country = info.data.get("country", "")
        # Only on the way in: a stored request must still open when the rules for a number have changed.
        if text is None or info.context != INCOMING:
            return text
        if not any(character.isalnum() for character in text):
            raise ValueError("holds no letter or digit")
        match info.field_name:
            case "number":
                return identifiers.company_number(text, country)
            case "lei":
                return identifiers.lei(text)
            case "vat":
                return identifiers.vat_number(text, country)
        return identifiers.iban(text, country)

    @field_validator("metadata")
    @classmethod
    def _small(cls, metadata: dict[str, JsonValue]) -> dict[str, JsonValue]:
        text = json.dumps(metadata, ensure_ascii=False, allow_nan=False, indent=0)
        if len(text.encode()) > MAX_METADATA_BYTES:
            raise ValueError(f"is larger than {MAX_METADATA_BYTES} bytes")
        if _depth(metadata) > 10:
            raise ValueError("is nested more than 10 deep")
        return metadata

    @model_validator(mode="after")
    def _owned_parties_exist(self) -> Self:
        for index in owning_nothing_named(self.name, self.people):
            raise ValueError(f"people.{index}.owns: names neither the company nor an entry of kind company")
        return self


def owning_nothing_named(company: str, people: Sequence[DeclaredParty]) -> list[int]:
    """The places of the parties whose `owns` is neither the company nor a declared one."""
    named = {company.casefold(), *(party.name.casefold() for party in people if party.kind == "company")}
    return [index for index, party in enumerate(people) if party.owns and party.owns.casefold() not in named]


def _depth(value: JsonValue) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def parse_request(body: str | bytes) -> Request:
    """Raises `BadInput` that names each field at fault."""
    encoded = body.encode(errors="surrogatepass") if isinstance(body, str) else body
    if len(encoded) > MAX_REQUEST_BYTES:
        raise TooLarge(f"The request is larger than {MAX_REQUEST_BYTES} bytes.")
    try:
        return Request.model_validate_json(encoded, context=INCOMING)
    except ValidationError as error:
        raise BadInput(describe(error)) from None
