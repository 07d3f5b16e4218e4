"""What a tool declares, and what it has to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import ConfigDict

from kyb.domain.customer.investigation import CaseFile
from kyb.domain.lookup import Missing
from kyb.domain.run.request import Profile, Request
from kyb.domain.run.result import Facts
from kyb.domain.value import Value
from kyb.research.transcript import Citable
from kyb.settings import Settings
from kyb.sources.source import Asker


class Arguments(Value):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Workbench:
    request: Request
    facts: Facts
    asker: Asker
    settings: Settings
    seen: Callable[[], Sequence[Citable]]
    """What the researcher was shown before this turn."""
    case: CaseFile | None = None

    def require_case(self) -> CaseFile:
        if self.case is None:
            raise Refused("there is no case.")
        return self.case


@dataclass(frozen=True)
class Found:
    entries: Sequence[Citable] = ()
    note: str = ""
    """In our own words. Outside text belongs in an entry."""
    cut_short: bool = False
    """Whether the source may hold more about the company than it would give."""


class Refused(Exception):
    """The call is not made. The message tells the researcher why, and repeats none of its arguments."""


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    description: str
    arguments: type[A]
    run: Callable[[Workbench, A], Found | Missing]
    source: str | None = None
    """The provider that it asks. None for a tool that answers from the frozen facts."""
    root_profile: Profile | None = None
    """Grants it to this profile and its descendants alone."""
