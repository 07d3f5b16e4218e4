"""A person's word, given against a document, that the declared people are the true ones."""

from collections.abc import Iterable
from datetime import datetime

from kyb.domain.run.request import DeclaredParty
from kyb.domain.value import Value, digest


class Verification(Value):
    by: str
    by_name: str | None = None
    at: datetime
    document_id: str
    declaration: str
    """The `fingerprint` of the people who were vouched for."""

    def covers(self, people: Iterable[DeclaredParty]) -> bool:
        return self.declaration == fingerprint(people)


def fingerprint(people: Iterable[DeclaredParty]) -> str:
    """The same for the same declaration in any order, and after a request gains a field."""
    entries = (
        digest(entry.model_dump(mode="json", exclude_defaults=True) | {"roles": sorted(entry.roles)})
        for entry in people
    )
    return digest(sorted(entries))
