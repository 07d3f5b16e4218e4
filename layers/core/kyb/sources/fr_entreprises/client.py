"""The one question that is put to France's company search. Each row of its reply is a whole record."""

from collections.abc import Callable
from typing import TypeVar

from kyb.domain.lookup import Missing, Provenance
from kyb.domain.run.company import Company, Matches, Officers
from kyb.domain.run.party import Owners
from kyb.settings import RateLimit
from kyb.sources.fields import Row, as_rows
from kyb.sources.fr_entreprises import rows
from kyb.sources.registry import Registry
from kyb.sources.shares import WHOLE, holder
from kyb.sources.source import Question, Reply, Source, segment

T = TypeVar("T")

_SITE = "https://annuaire-entreprises.data.gouv.fr"
_NO_HIT = Missing(
    status="not_found",
    source="fr_entreprises",
    detail="France's company search has no such record; it leaves out firms that opted out of publication.",
)


def _search(text: str) -> Question:
    # Strikings off and insolvency are sent only for this parameter, which is in the service's source alone.
    return Question(
        "search", "/search", {"q": text, "per_page": 25, "include_admin": "immatriculation,bodacc"}
    )


class FrenchCompanies(Registry):
    source = Source(
        name="fr_entreprises",
        title="France's company search",
        base_url="https://recherche-entreprises.api.gouv.fr",
        offers="French companies and their officers, but no owners other than sole traders",
        probe=_search("552032534"),
        probe_field="results",
        # Its ceiling of 7 a second is for each address, and a cloud's addresses are shared.
        rate_limits=(RateLimit(calls=3, window_s=1),),
    )
    countries = frozenset({"FR"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"officers": 0, "beneficial_owners": 0}
    searches_literally = True

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        if len(name) < 3:
            return self._not_offered("search for a name of under three characters")
        return self.asker.ask(self.source, _search(name), _matches)

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        return self._read(number, rows.company)

    def officers(self, company: Company) -> Officers | Missing:
        if not company.number:
            return self._not_offered("list officers without a SIREN")
        return self._read(company.number, rows.officers)

    def owners(self, company: Company) -> Owners | Missing:
        no_owners = self._not_offered("list shareholders")

        def read(row: Row, provenance: Provenance) -> Owners | Missing:
            trader = rows.trader(row)
            return Owners(owners=(holder(trader, WHOLE),), provenance=provenance) if trader else no_owners

        return self._read(company.number, read) if company.number else no_owners

    def _read(self, number: str, read: Callable[[Row, Provenance], T | Missing]) -> T | Missing:
        def ours(reply: Reply) -> T | Missing:
            row = next((row for row in _named_rows(reply) if row["siren"] == number), None)
            return read(row, _provenance(reply, row)) if row else _NO_HIT

        return self.asker.ask(self.source, _search(number), ours)


def _named_rows(reply: Reply) -> list[Row]:
    """Without placeholders and masked firms, which have no name."""
    return [row for row in as_rows(reply.json()["results"]) if rows.is_disclosed(row["nom_complet"])]


def _matches(reply: Reply) -> Matches | Missing:
    if not (named := _named_rows(reply)):
        return _NO_HIT
    page = reply.json()
    return Matches(
        companies=tuple(rows.company(row, _provenance(reply, row)) for row in named),
        complete=page["total_results"] <= len(page["results"]),
        ranked=True,
        provenance=reply.provenance(_SITE),
    )


def _provenance(reply: Reply, row: Row) -> Provenance:
    return reply.provenance(f"{_SITE}/entreprise/{segment(row['siren'])}")
