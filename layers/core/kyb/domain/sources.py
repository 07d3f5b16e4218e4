"""Which sources there are, and whether a source or a sanctions list is in use."""

from datetime import datetime
from typing import Literal

from kyb.domain.lookup import Capability
from kyb.domain.value import Value

SOURCES = (
    "companies_house",
    "pl_krs",
    "pl_vat",
    "fr_entreprises",
    "no_brreg",
    "cz_ares",
    "sk_rpo",
    "lv_ur",
    "gr_gemi",
    "br_cnpj",
    "vies",
    "gleif",
    "opencorporates",
    "us_sec",
    "tavily",
    "opensanctions",
    "wikidata",
)
"""The modules of `kyb.sources` that each declare a source, in the order in which they are asked.

They are named here so that settings can be checked without importing any of them.
"""
DEFAULT_LISTS = ("ofac_sdn", "ofac_non_sdn", "un", "eu", "uk")
LISTS = (*DEFAULT_LISTS, "us_csl", "ch", "ca", "au")
"""Those that `kyb.screening.publishers.official` declares. The later ones are on only if named."""


def is_own_list(name: str) -> bool:
    return name not in LISTS and name not in SOURCES


class SourceError(Value):
    at: datetime
    detail: str


class Probe(Value):
    ok: bool
    detail: str


class SourceState(Value):
    source: str
    title: str
    kind: Literal["source", "list", "model"]
    on: bool
    why: str
    turn_on: str | None = None
    """What would turn it on."""
    version: str | None = None
    """Of a list. It changes when the entries do."""
    needs_key: bool = False
    offers: str
    countries: tuple[str, ...] | None = None
    """None for worldwide."""
    capabilities: tuple[Capability, ...] = ()
    last_success_at: datetime | None = None
    """When a source last gave a reply that could be read, or a list was last refreshed."""
    last_error: SourceError | None = None
    failing: bool = False
    """It is on, and nothing has succeeded since its last error."""
    probe: Probe | None = None
    """Only in the answer to a probe."""

    def with_outcomes(self, success_at: datetime | None, error: SourceError | None) -> "SourceState":
        failing = self.on and error is not None and (success_at is None or success_at < error.at)
        return self.model_copy(
            update={"last_success_at": success_at, "last_error": error, "failing": failing}
        )
