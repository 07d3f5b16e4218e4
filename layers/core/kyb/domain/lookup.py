"""A lookup returns its value or a `Missing`, so that "could not check" can never pass for "nothing there"."""

from datetime import datetime
from typing import Literal

from kyb.domain.value import Value

Capability = Literal["legal_entity_data", "officers", "beneficial_owners", "vat_status", "bank_account_match"]


class Missing(Value):
    status: Literal["not_found", "unavailable", "not_covered"]
    detail: str
    """A sentence in our own words, never the provider's, so a model may see it."""
    source: str | None = None
    retryable: bool = False


class Provenance(Value):
    source: str
    url: str
    """The page that a person would open to see the same facts."""
    retrieved_at: datetime
    """When the provider answered us. For a cached answer, that is before the run."""
    refreshed_at: datetime | None = None
    """When the provider itself last read the register. None for a register's own, live answer."""
    publisher: str | None = None
    publisher_url: str | None = None
    terms: str | None = None
