"""Which questions are put to OpenCorporates. Its quota is tiny, so each lookup asks as few as it can."""

import re
from functools import partial
from urllib.parse import quote

from kyb.domain.identity.identifiers import same_number
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Matches, Officers
from kyb.domain.run.logs import CallOutcome
from kyb.domain.run.party import Interest, Owner, Owners, OwnerStatement
from kyb.settings import RateLimit
from kyb.sources.fields import departed, gone
from kyb.sources.opencorporates import companies, statements
from kyb.sources.opencorporates.companies import REGIONAL, CompanyDetails, jurisdiction_code
from kyb.sources.opencorporates.statements import ControlStatements
from kyb.sources.registry import Registry
from kyb.sources.shares import unaccounted
from kyb.sources.source import Question, Source, by_status, not_found

DAY_S = 86_400
MAX_STATEMENT_PAGES = 3
_LARGEST_MINORITY_PCT = 49
"""More than this, held by nobody who is named, could control the company or block it."""
_NATIONLESS = ("us", "ae")
"""Countries that have regional registers only."""
_ONLY_HINTED = OwnerStatement(
    kind="unidentified", text="its ultimate owners are only named, with no share and no statement behind them"
)


def _classify(status: int, body: str) -> CallOutcome:
    return "quota_spent" if status in (403, 429) else by_status(status, body)


class OpenCorporates(Registry):
    source = Source(
        name="opencorporates",
        title="OpenCorporates",
        base_url="https://api.opencorporates.com/v0.4",
        offers="Companies in most countries, with officers and owners where their register publishes them",
        probe=Question("search", "/companies/search", {"q": "bank", "per_page": 1}),
        probe_field="results",
        authorize=lambda key: {"X-API-TOKEN": key},
        key_from="https://opencorporates.com/api_accounts/new",
        rate_limits=(RateLimit(calls=200, window_s=DAY_S), RateLimit(calls=500, window_s=30 * DAY_S)),
        calls_per_run=12,
        classify=_classify,
    )
    countries = None
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    calls = {"officers": 0}
    standing = "aggregator"

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        return self.search_by_name(name, jurisdiction_code(jurisdiction))

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        details = self.details(jurisdiction_code(jurisdiction), number)
        return details if isinstance(details, Missing) else details.company

    def officers(self, company: Company) -> Officers | Missing:
        details = self._details_of(company)
        if isinstance(details, Missing):
            return details
        if not details.officers:
            return not_found(self.source, "OpenCorporates holds no current officers for this company.")
        return Officers(
            officers=details.officers,
            former=details.former_officers,
            # Many American records name only an agent for service.
            complete=any(officer.capacity != "auxiliary" for officer in details.officers),
            provenance=details.company.provenance,
        )

    def owners(self, company: Company) -> Owners | Missing:
        if not company.number:
            return self._not_offered("tell a company that has no number from its namesakes")
        found = self._statements({"controlled_entity_name": _words(company.name)})
        if isinstance(found, Missing):
            return found
        about_it = [row for row in found.statements if row.is_about(company)]
        ours = [row for row in about_it if not row.ended]
        owners = tuple(owner for row in ours for owner in row.owners)
        filed = tuple(row.in_place_of_owner for row in ours if row.in_place_of_owner)
        if not owners and (hinted := self._hinted_owners(company)):
            owners, filed = hinted, (*filed, _ONLY_HINTED)
        # Only the UK's statements copy a register in which every large holder must stand.
        if company.country != "GB":
            filed += unaccounted(owners, _LARGEST_MINORITY_PCT)
        # A statement that gives no number may be about this company, and cannot be used.
        complete = found.complete and all(row.controlled.number or row.ended for row in found.statements)
        former = (
            departed(owner.party, "owner", row.ended_on)
            for row in about_it
            if row.ended
            for owner in row.owners
        )
        return Owners(
            owners=owners,
            former=gone(former, (owner.party for owner in owners)),
            statements=filed,
            complete=complete,
            provenance=found.provenance,
        )

    def search_by_name(self, name: str, jurisdiction_code: str | None = None) -> Matches | Missing:
        """Across the world, when no jurisdiction is given."""
        return self._search({"q": _words(name)}, jurisdiction_code)

    def details(self, jurisdiction_code: str, number: str) -> CompanyDetails | Missing:
        code = jurisdiction_code.lower()
        # A path segment of dots would lead out of the company's address.
        if not re.fullmatch(r"[a-z]{2}(_[a-z0-9]{1,3})?", code) or not re.search(r"\w", number):
            return not_found(self.source, "OpenCorporates has no such jurisdiction or number.")
        if code in _NATIONLESS:
            return self._details_in_any_region(code, number)
        question = Question("company", f"/companies/{code}/{quote(number, safe='')}", may_be_absent=True)
        details = self.asker.ask(self.source, question, companies.read_details)
        if isinstance(details, CompanyDetails) and not same_number(details.company.number or "", number):
            return not_found(self.source, "OpenCorporates leads from this number to a company with another.")
        return details

    def control_statements(
        self, company_name: str, owner_name: str | None = None
    ) -> ControlStatements | Missing:
        """Ultimate owners of every company with such a name. No statement does not mean no owner."""
        owner = {"controlling_entities_name": _words(owner_name)} if owner_name else {}
        return self._statements(
            {"controlled_entity_name": _words(company_name), **owner, "is_ultimate_beneficial_owner": "true"}
        )

    def _search(self, terms: dict[str, str], code: str | None) -> Matches | Missing:
        params = {**terms, "order": "score", "per_page": str(self.settings.opencorporates_max_results)}
        if code:
            params["country_code" if code.upper() in REGIONAL else "jurisdiction_code"] = code.lower()
        question = Question("search", "/companies/search", params)
        found = self.asker.ask(self.source, question, partial(companies.read_matches, terms["q"]))
        if isinstance(found, Matches) and not found.companies:
            return not_found(self.source, "OpenCorporates has no such company.")
        return found

    def _details_in_any_region(self, country_code: str, number: str) -> CompanyDetails | Missing:
        found = self._search({"q": number, "fields": "company_number"}, country_code)
        if isinstance(found, Missing):
            return found
        holders = [company for company in found.companies if same_number(company.number or "", number)]
        if len(holders) != 1 or not found.complete or "-" not in holders[0].country:
            return not_found(
                self.source, "No single company has this number there; give the state, as in US-DE."
            )
        return self._details_of(holders[0])

    def _details_of(self, company: Company) -> CompanyDetails | Missing:
        if not company.number:
            return self._not_offered("look up a company that has no number")
        return self.details(jurisdiction_code(company.country), company.number)

    def _hinted_owners(self, company: Company) -> tuple[Owner, ...]:
        """The record's own list is unreliable and gives no shares: enough to screen, not to finish."""
        details = self._details_of(company)
        named = () if isinstance(details, Missing) else details.ultimate_beneficial_owners + details.parents
        return tuple(Owner(party=it, interests=(Interest(interest="shares"),), ultimate=True) for it in named)

    def _statements(self, terms: dict[str, str]) -> ControlStatements | Missing:
        def ask(page: int) -> ControlStatements | Missing:
            params: dict[str, str | int] = {**terms, "per_page": 100, "page": page}
            question = Question("control_statements", "/statements/control_statements/search", params)
            read = partial(statements.read_statements, terms["controlled_entity_name"], page)
            return self.asker.ask(self.source, question, read)

        found = ask(1)
        for page in range(2, MAX_STATEMENT_PAGES + 1):
            if isinstance(found, Missing) or found.complete or isinstance(more := ask(page), Missing):
                break
            found = more.model_copy(update={"statements": found.statements + more.statements})
        return found


def _words(name: str) -> str:
    """Without the signs that the search reads as operators."""
    return " ".join(re.sub(r"""["“”„«»()\[\]{}*?!:;,^~|+\\/<>=]|(?<!\w)-""", " ", name).split()) or name
