"""Which questions are put to Companies House, and in what order."""

from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Matches, Officers
from kyb.domain.run.party import FormerParty, Officer, Owner, Owners
from kyb.settings import RateLimit
from kyb.sources.companies_house import companies, control, parties
from kyb.sources.companies_house.companies import Profile
from kyb.sources.companies_house.pages import Rows, read_pages
from kyb.sources.fields import Row, as_number
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Source, is_absent, not_found, unavailable

T = TypeVar("T")

MAX_SEARCH_ROWS = 100
"""A search is loose and ranked: a common word finds thousands of companies, the closest first."""


class CompaniesHouse(Registry):
    source = Source(
        name="companies_house",
        title="Companies House",
        base_url="https://api.company-information.service.gov.uk",
        offers="UK companies, their officers and people with significant control, and disqualified directors",
        probe=Question("search", "/search/companies", {"q": "bank", "items_per_page": 1}),
        probe_field="items",
        authorize=lambda key: {"Authorization": "Basic " + b64encode(f"{key}:".encode()).decode()},
        key_from="a Live application at https://developer.company-information.service.gov.uk",
        rate_limits=(RateLimit(calls=600, window_s=300),),
    )
    countries = frozenset({"GB"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    # With the search for one director among the disqualified.
    calls = {"officers": 2, "beneficial_owners": 2}

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        question = Question("search", "/search/companies", {"q": name})
        found = read_pages(
            self.asker,
            self.source,
            question,
            companies.search_url(name),
            companies.read_search_row,
            MAX_SEARCH_ROWS,
        )
        if isinstance(found, Missing):
            return found
        if not found.values:
            unreadable = unavailable(self.source, "unreadable")
            return (
                not_found(self.source, "Companies House has no such name.") if found.complete else unreadable
            )
        return Matches(
            companies=found.values, complete=found.complete, ranked=True, provenance=found.provenance
        )

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        profile = self._profile(number, jurisdiction)
        return profile if isinstance(profile, Missing) else profile.company

    def officers(self, company: Company) -> Officers | Missing:
        profile = self._profile(company.number, company.country)
        if isinstance(profile, Missing):
            return profile
        found = self._filed(profile, "officers", "officers", partial(parties.read_officer, profile.number))
        if isinstance(found, Missing):
            return found
        # A live company must have a director, so an empty list is missing data.
        if found.complete and not found.values and profile.company.status != "dissolved":
            return not_found(self.source, "Companies House names no officer.")
        return Officers(
            officers=tuple(row for row in found.values if isinstance(row, Officer)),
            former=tuple(row for row in found.values if isinstance(row, FormerParty)),
            complete=found.complete,
            cut_short=not found.complete,
            failure=found.failure,
            provenance=found.provenance,
        )

    def owners(self, company: Company) -> Owners | Missing:
        profile = self._profile(company.number, company.country)
        if isinstance(profile, Missing):
            return profile
        path = "persons-with-significant-control"
        ask_statements = partial(
            self._filed, profile, "owner_statements", f"{path}-statements", control.read_statement
        )
        # Side by side, since every layer of the walk waits for both.
        with ThreadPoolExecutor(1) as pool:
            pending = pool.submit(copy_context().run, ask_statements)
            found = self._filed(profile, "owners", path, partial(parties.read_owner, profile.number))
            statements = pending.result()
        if isinstance(found, Missing):
            return found
        owners = tuple(row for row in found.values if isinstance(row, Owner))
        former = tuple(row for row in found.values if isinstance(row, FormerParty))
        if profile.has_protected_owner and not any(owner.protected for owner in owners):
            owners = (*owners, parties.protected_owner(profile.number))
        exemption = self._exemption(profile) if profile.has_exemptions or not owners else None
        # Owners that were read are still worth screening when a later call fails.
        failure = next((part for part in (statements, exemption) if isinstance(part, Missing)), None)
        if failure and not owners and not former:
            return failure
        return Owners(
            owners=owners,
            former=former,
            statements=() if isinstance(statements, Missing) else statements.values,
            exemption=None if isinstance(exemption, Missing) else exemption,
            complete=found.complete and isinstance(statements, Rows) and statements.complete,
            failure=found.failure or failure,
            provenance=found.provenance,
        )

    def _profile(self, filed_number: str | None, jurisdiction: str) -> Profile | Missing:
        """Comes before any list: those of a company that does not exist are answered as empty."""
        if jurisdiction != "GB" or not filed_number:
            return self._not_offered("look up a company that has no UK number")
        # A malformed number is answered with a 500, which would pass for an outage.
        if not (number := as_number(filed_number, "GB")):
            return not_found(self.source, "Companies House has no number of that form.")
        question = Question("company", f"/company/{number}", may_be_absent=True)
        return self.asker.ask(self.source, question, partial(companies.read_profile, number))

    def _exemption(self, profile: Profile) -> str | Missing | None:
        question = Question("exemptions", f"/company/{profile.number}/exemptions", may_be_absent=True)
        answer = self.asker.ask(self.source, question, control.read_exemption)
        if isinstance(answer, Missing):
            return None if answer.status == "not_found" else answer
        # The registrar does not check a claim to be exempt.
        return None if profile.is_private else answer

    def _filed(
        self, profile: Profile, operation: str, path: str, read: Callable[[Row], T | None]
    ) -> Rows[T] | Missing:
        """One of a company's lists. As the company exists, a 404 means that nothing was filed."""
        question = Question(operation, f"/company/{profile.number}/{path}", may_be_absent=True)
        url = f"{profile.company.provenance.url}/{path}"
        found = read_pages(self.asker, self.source, question, url, lambda row, _: read(row))
        if is_absent(found):
            return Rows((), True, profile.company.provenance.model_copy(update={"url": url}))
        return found
