"""What every entry of a timeline has, and what an act declares."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Self

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from kyb.domain.actor import Actor, Role
from kyb.domain.customer.concerns import Ending
from kyb.domain.customer.owners import Holders
from kyb.domain.customer.review import Advice, ProposedAct, Stamp
from kyb.domain.customer.state import Customer
from kyb.domain.run.policy import FourEyesAct
from kyb.domain.run.result import Cause
from kyb.domain.value import is_none


@dataclass(frozen=True)
class Move:
    """What an entry asks of the case. `cases.settle` says what comes of it."""

    kind: Literal["checked", "approved", "raised", "escalated", "lapsed", "rejected", "closed"]
    run_id: str | None = None
    """The run that joins the case."""
    cause: Cause = "request"
    owners: Mapping[str, Holders] = field(default_factory=dict)
    """Those that are accepted if the customer is."""


class Entry(Stamp):
    advice: Advice | None = Field(None, exclude_if=is_none)
    is_unseconded: SkipJsonSchema[bool] = Field(False, exclude=True)
    """No second person has agreed to it, and accepting a high risk takes two. Only the rules need it."""

    @property
    def as_advised(self) -> str:
        return self.advice.remark if self.advice else ""

    @property
    def has_sequel(self) -> bool:
        """Something outside this timeline follows from it, which the sweep finishes if its writer dies."""
        return False

    def sentence(self) -> str:
        """What happened, for every terminal and page. Its ids are put into words, and `said` follows it."""
        raise NotImplementedError

    @property
    def said(self) -> str | None:
        """Its author's own words."""
        return getattr(self, "reason", None)

    def introduces(self) -> dict[str, str]:
        """What to call the things that it brings in, by their ids."""
        return {}

    def apply(self, customer: Customer) -> Move | None:
        """Changes the customer. It runs once, when the entry is appended, and the changes are stored."""
        return None

    @property
    def ending(self) -> Ending:
        reason = getattr(self, "reason", None)
        return Ending(entry=self.number, at=self.at, by=self.by, by_name=self.by_name, reason=reason)


class Act(Entry):
    """An entry that a person makes."""

    role: ClassVar[Role] = "analyst"
    final_role: ClassVar[Role] = "analyst"
    """What it takes to do it, where `role` is enough only to propose it."""
    starts_run: ClassVar[Cause | None] = None

    @property
    def has_sequel(self) -> bool:
        return self.starts_run is not None

    @property
    def proposed_as(self) -> ProposedAct | None:
        """Set where a policy may want two people for it."""
        return None

    @property
    def briefed_as(self) -> tuple[str, str | None] | None:
        """The act as a brief would suggest it, with the hit or the finding that it is about."""
        return None

    def vet(self, customer: Customer, actor: Actor) -> Self:
        """Raises, with the cause and what would allow it, or gives what to record."""
        return self

    def grounds(self, customer: Customer) -> Iterable[FourEyesAct]:
        """Each name under which a policy may want two people for it, the gravest first."""
        return ()
