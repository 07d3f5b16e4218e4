"""People and organisations behind a company, as one register reports them."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.kinds import EntityKind
from kyb.domain.value import Value, digest, is_none

PartyKind = Literal["person", "company", "other"]
Capacity = Literal["director", "member", "receiver", "auxiliary"]
"""A `member` of a partnership shares in it. A `receiver` is also a liquidator or an administrator.
An `auxiliary`, such as a secretary, an auditor or an agent for service, does not run the company."""
Percent = Annotated[Decimal, PlainSerializer(float, return_type=float, when_used="json")]


class Party(Value):
    id: str
    name: str
    kind: PartyKind
    number: str | None = None
    country: str | None = None
    """The jurisdiction of the register that `number` belongs to. None when that is not certain."""
    lei: str | None = None
    iban: str | None = Field(None, exclude_if=is_none)
    """Only the customer has one. A list of the firm's own may name it."""
    birth_date: str | None = None
    """`1970`, `1970-05` or `1970-05-21`."""
    nationality: str | None = None
    other_names: tuple[str, ...] = ()
    residence: str | None = None
    """The jurisdiction in which a person lives, or a body was formed."""
    address_country: str | None = None
    """The jurisdiction of the address that was filed for the party."""
    entity_kind: EntityKind | None = Field(None, exclude_if=is_none)
    """Given where an organisation is known to be something other than a company."""

    @property
    def numbers(self) -> list[str]:
        """Those under which a list may know it."""
        return [number for number in (self.number, self.lei, self.iban) if number]

    @property
    def is_declared(self) -> bool:
        """Known only by the customer's word. Someone whom a register names has that mention's id."""
        details = (self.name, self.birth_date, self.number)
        return self.id in (declared_id("person", *details), declared_id("company", *details))

    def bare(self) -> "Party":
        """Without the role in which it was met."""
        return Party(**{field: getattr(self, field) for field in Party.model_fields})


class Officer(Party):
    role: str
    """In the register's own words."""
    capacity: Capacity | None = None
    """An officer whose capacity is not known is taken to run the company."""


class FormerParty(Party):
    """An owner or an officer who has left."""

    role: str
    left_on: date | None


class Interest(Value):
    """A share is an interval; an exact one has equal ends, and an unknown one has none."""

    interest: Literal["shares", "votes", "control"]
    min_pct: Percent | None = None
    max_pct: Percent | None = None
    min_exclusive: bool = False
    max_exclusive: bool = False
    control: Literal["board", "influence", "direct_parent", "ultimate_parent"] | None = None
    """How control arises. The two parents consolidate accounts, and are no beneficial owners."""
    via: Literal["trust", "firm", "nominee"] | None = None


class Owner(Value):
    party: Party
    interests: tuple[Interest, ...]
    since: date | None = None
    protected: bool = False
    """The register has an owner here and hides who it is, so the name is a placeholder."""
    masked: bool = False
    """A protected owner whose name is a mask, as in `J** K*******`, which a declared name may fit."""
    public_body: bool = False
    """A state, or one of its organs, which nobody owns."""
    ultimate: bool = False
    """The source calls this an ultimate owner, who may hold through companies that it does not name."""
    flagged_as_sanctioned: bool = False
    provenances: tuple[Provenance, ...] = ()
    """Where an aggregator took this statement from."""


class OwnerStatement(Value):
    """What was filed in place of an owner."""

    kind: Literal["no_owner", "unidentified", "non_compliance", "other"]
    text: str


class Owners(Value):
    """Direct owners. No current owner, no statement and no exemption means "no data"."""

    owners: tuple[Owner, ...] = ()
    former: tuple[FormerParty, ...] = ()
    statements: tuple[OwnerStatement, ...] = ()
    exemption: str | None = None
    """A current exemption for a company whose shares are listed."""
    complete: bool = True
    """False when the register holds rows that were not read."""
    failure: Missing | None = None
    """The call that failed after some owners had been read."""
    discloses_people: bool = True
    """False for a source that knows only corporate parents, and so can never complete a branch."""
    provenance: Provenance


class OwnerAnswers(Value):
    """What each source said of one company's owners, the best source first."""

    answers: tuple[Owners | Missing, ...]


def party_id(*identifying: object) -> str:
    """An id that is stable between runs and reveals no name."""
    return "p-" + digest(*identifying)[:12]


def declared_id(kind: PartyKind, name: str, birth_date: str | None, number: str | None) -> str:
    return party_id("declared", kind, name.casefold(), birth_date, number)
