"""A person's word, given against a document, that the declared people are the true ones."""

from datetime import datetime
from typing import Protocol

from pydantic import Field

from kyb.domain.run.kinds import Ending, EntityKind
from kyb.domain.run.request import DeclaredParty
from kyb.domain.value import Value, digest


class Declares(Protocol):
    """A request, or a customer."""

    @property
    def people(self) -> tuple[DeclaredParty, ...]: ...
    @property
    def entity_kind(self) -> EntityKind: ...
    @property
    def ends(self) -> Ending | None: ...


class Verification(Value):
    by: str
    by_name: str | None = None
    at: datetime
    document_id: str
    declaration: str
    """The `fingerprint` of what was vouched for."""
    particulars: tuple[str, ...] = Field((), exclude_if=lambda particulars: not particulars)
    """The birth dates and numbers that the document itself gives for the declared owners."""
    looks_through: tuple[str, ...] | None = None
    """The register's holders that the declaration passed over then. Null if any may be passed over."""

    def reaches(self, holder: str) -> bool:
        return self.looks_through is None or holder in self.looks_through

    def covers(self, declared: Declares) -> bool:
        return self.declaration == fingerprint(declared)


def fingerprint(declared: Declares) -> str:
    """The same for the same declaration in any order, and after a request gains a field."""
    entries = (
        digest(entry.model_dump(mode="json", exclude_defaults=True) | {"roles": sorted(entry.roles)})
        for entry in declared.people
    )
    if declared.entity_kind == "company" and declared.ends is None:
        return digest(sorted(entries))
    return digest(sorted(entries), declared.entity_kind, declared.ends)
