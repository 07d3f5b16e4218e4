"""A BODS 0.4 file as the latest statement about each record. Only what the tests need is read."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from kyb.domain.errors import BadInput, describe
from kyb.domain.value import Value


def _moment(value: object) -> datetime:
    if not isinstance(value, str):
        raise ValueError("must be a date, written as 2024-05-31")
    try:
        # Publishers often know only the year or the month.
        moment = datetime.fromisoformat(value + {4: "-01-01", 7: "-01"}.get(len(value), ""))
    except ValueError:
        raise ValueError("must be a date, written as 2024-05-31") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Moment = Annotated[datetime, BeforeValidator(_moment)]
Pct = Annotated[Decimal, Field(ge=0, le=100)]
# A closed code list. An unknown code is refused, since guessing its kind could hide an owner.
InterestType = Literal[
    "shareholding",
    "votingRights",
    "appointmentOfBoard",
    "otherInfluenceOrControl",
    "seniorManagingOfficial",
    "settlor",
    "trustee",
    "protector",
    "beneficiaryOfLegalArrangement",
    "rightsToSurplusAssetsOnDissolution",
    "rightsToProfitOrIncome",
    "rightsGrantedByContract",
    "conditionalRightsGrantedByContract",
    "controlViaCompanyRulesOrArticles",
    "controlByLegalFramework",
    "boardMember",
    "boardChair",
    "unknownInterest",
    "unpublishedInterest",
    "enjoymentAndUseOfAssets",
    "rightToProfitOrIncomeFromAssets",
    "nominee",
    "nominator",
]


class _BodsValue(Value):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            raise ValueError("must be a JSON object")
        return {name: value for name, value in fields.items() if value is not None and value != ""}


class Share(_BodsValue):
    # A misspelt key would otherwise turn a known share into an unknown one.
    model_config = ConfigDict(extra="forbid")

    exact: Pct | None = None
    minimum: Pct | None = None
    maximum: Pct | None = None
    exclusive_minimum: Pct | None = None
    exclusive_maximum: Pct | None = None

    @property
    def low(self) -> Decimal | None:
        bound = self.minimum if self.exclusive_minimum is None else self.exclusive_minimum
        return bound if self.exact is None else self.exact

    @property
    def high(self) -> Decimal | None:
        bound = self.maximum if self.exclusive_maximum is None else self.exclusive_maximum
        return bound if self.exact is None else self.exact

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError("the minimum is above the maximum")
        return self


class BodsInterest(_BodsValue):
    type: InterestType = "unknownInterest"
    direct_or_indirect: Literal["direct", "indirect", "unknown"] = "unknown"
    details: str = ""
    share: Share = Field(default_factory=Share)
    end_date: Moment | None = None


class Unspecified(_BodsValue):
    reason: str
    description: str = ""


class Relationship(_BodsValue):
    subject: str | Unspecified
    interested_party: str | Unspecified
    interests: tuple[BodsInterest, ...] = ()


class Identifier(_BodsValue):
    id: str = ""
    scheme: str = ""
    scheme_name: str = ""


class _BodsName(_BodsValue):
    type: str = "legal"
    full_name: str = ""


class BodsPerson(_BodsValue):
    person_type: str = "knownPerson"
    names: tuple[_BodsName, ...] = ()
    identifiers: tuple[Identifier, ...] = ()
    birth_date: str | None = None


class _EntityType(_BodsValue):
    type: str = "legalEntity"
    subtype: str | None = None
    details: str = ""


class _Listing(_BodsValue):
    has_public_listing: bool = False


class _Jurisdiction(_BodsValue):
    code: str | None = None


class BodsEntity(_BodsValue):
    entity_type: _EntityType = _EntityType()
    name: str = ""
    alternate_names: tuple[str, ...] = ()
    identifiers: tuple[Identifier, ...] = ()
    jurisdiction: _Jurisdiction | None = None
    incorporated_in_jurisdiction: _Jurisdiction | None = None
    """The key of earlier versions, which published 0.4 data still uses."""
    public_listing: _Listing = _Listing()
    dissolution_date: Moment | None = None


class _Source(_BodsValue):
    type: tuple[str, ...] | str = ()


class _Statement(_BodsValue):
    record_id: str
    record_type: Literal["entity", "person", "relationship"]
    record_status: Literal["new", "updated", "closed"] = "new"
    statement_date: Moment = datetime.combine(date.min, datetime.min.time(), UTC)
    record_details: dict[str, Any]
    source: _Source | None = None

    @property
    def is_verified(self) -> bool:
        return self.source is not None and "verified" in self.source.type

    @property
    def recency(self) -> tuple[datetime, int]:
        return self.statement_date, ("new", "updated", "closed").index(self.record_status)


class BodsRecord(Value):
    details: BodsEntity | BodsPerson | Relationship
    closed: bool
    verified: bool


_DETAILS: dict[str, type[BodsEntity | BodsPerson | Relationship]] = {
    "entity": BodsEntity,
    "person": BodsPerson,
    "relationship": Relationship,
}


def read_records(content: bytes) -> dict[str, BodsRecord]:
    """By `recordId`. Raises `BadInput` that names the statement and the field at fault."""
    records: dict[str, BodsRecord] = {}
    latest: dict[str, _Statement] = {}
    for number, fields in enumerate(_statements(content), 1):
        if isinstance(fields, dict) and "statementType" in fields:
            raise BadInput(f"Statement {number} has a statementType: that is BODS 0.3 or older, not 0.4.")
        try:
            statement = _Statement.model_validate(fields)
            details = _DETAILS[statement.record_type].model_validate(statement.record_details)
        except ValidationError as error:
            raise BadInput(f"Statement {number} is not valid BODS 0.4: {describe(error)}") from None
        earlier = latest.setdefault(statement.record_id, statement)
        if earlier.record_type != statement.record_type:
            raise BadInput(f"Statement {number}: its recordId is also that of a record of another type.")
        if statement.recency >= earlier.recency:
            latest[statement.record_id] = statement
            records[statement.record_id] = BodsRecord(
                details=details,
                closed=statement.record_status == "closed",
                verified=statement.is_verified,
            )
    return records


def _statements(content: bytes) -> list[Any]:
    """The standard allows an array, or JSON Lines."""
    try:
        try:
            document = json.loads(content, parse_float=Decimal)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            lines = ",\n".join(line for line in error.doc.split("\n") if line.strip())
            document = json.loads(f"[{lines}]", parse_float=Decimal)
    except UnicodeDecodeError:
        raise BadInput("The file is not JSON in UTF-8; save it as UTF-8.") from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise BadInput(f"The file is not valid JSON: {error}.") from None
    if not isinstance(document, list):
        raise BadInput("A BODS file is a JSON array of statements, or one statement on each line.")
    if not document:
        raise BadInput("The file holds no statements.")
    return document
