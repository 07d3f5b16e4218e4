"""What an assistant can ask. A method's docstring is its tool's description."""

from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Literal

from pydantic import Field

from kyb.api.client import Client, path
from kyb.api.polling import polls
from kyb.domain.customer.investigation import Investigation
from kyb.domain.run.kinds import Ending, EntityKind
from kyb.domain.run.request import Business
from kyb.domain.run.screening import Screening
from kyb_cli.assistant.briefs import CasesBrief, CustomerBrief, RunBrief, ScreeningBrief, SourcesBrief

# Hosts are said to give up on a tool after about a minute.
LONGEST_WAIT_S = 40

Country = Annotated[str, Field(description="A code such as GB or US-DE, or the English name.")]
CustomerId = Annotated[str, Field(description="A customer's id, or its reference.")]


@dataclass(frozen=True)
class Tools:
    client: Client
    is_demo: bool

    def check_company(
        self,
        name: str,
        country: Country,
        number: Annotated[str | None, Field(description="Its number in the company register.")] = None,
        lei: str | None = None,
        vat: str | None = None,
        reference: Annotated[str | None, Field(description="The customer's id in the firm's system.")] = None,
        trading_names: tuple[str, ...] = (),
        idempotency_key: Annotated[str | None, Field(description="The same key gives the same run.")] = None,
        entity_kind: EntityKind | None = None,
        ends: Annotated[
            Ending | None, Field(description="Why no owner stands behind it, by its word.")
        ] = None,
        business: Business | None = None,
    ) -> RunBrief:
        """Researches a company: its registration, its owners, sanctions and adverse news.

        This stores a run, and can open a case. While `status` is queued or running, call get_run.
        """
        request = {
            "name": name,
            "country": country,
            "number": number,
            "lei": lei,
            "vat": vat,
            "reference": reference,
            "trading_names": trading_names,
            "entity_kind": entity_kind,
            "ends": ends,
            "business": business and business.model_dump(mode="json"),
            "idempotency_key": idempotency_key,
        }
        return self.get_run(self.client.start(request))

    def get_run(self, run_id: str) -> RunBrief:
        """A run's outcome, reasons, owners, hits and findings. It waits a while for an unfinished one."""
        for _ in polls(LONGEST_WAIT_S):
            result = self.client.result(run_id)
            if result.finished_at:
                break
        return RunBrief.of(result)

    def choose_candidate(self, run_id: str, candidate_id: str) -> RunBrief:
        """Continues a run that is `needs_input` with one of its candidates. Ask the user which is meant."""
        return self.get_run(self.client.choose(run_id, candidate_id))

    def screen_name(
        self,
        name: str,
        kind: Literal["person", "company"] | None = None,
        birth_date: Annotated[str | None, Field(description="1970, 1970-05 or 1970-05-21.")] = None,
        number: Annotated[str | None, Field(description="A company's registration number or LEI.")] = None,
        country: Country | None = None,
    ) -> ScreeningBrief:
        """Screens one name against the sanctions lists, and stores nothing. It does not trace owners."""
        details = {"kind": kind, "birth_date": birth_date, "number": number, "country": country}
        screening = Screening.model_validate(self.client.post(path("screenings"), name=name, **details))
        return ScreeningBrief.of(name, screening)

    def list_cases(
        self,
        search: Annotated[str | None, Field(description="A name, a number or a reference.")] = None,
        limit: Annotated[int, Field(ge=1, le=100)] = 25,
    ) -> CasesBrief:
        """The open cases, worst first."""
        cases = self.client.cases(search=search, demo="only" if self.is_demo else "hide")
        return CasesBrief.of(list(islice(cases, limit + 1)), limit)

    def get_customer(self, customer: CustomerId) -> CustomerBrief:
        """A customer's status, rating, unresolved reasons and latest timeline entries."""
        return CustomerBrief.of(self.client.customer(customer))

    def investigate(self, customer: CustomerId, question: str | None = None) -> Investigation:
        """Has kyb's case analyst answer a question about a customer or, with none, brief its case.

        Only each statement's `quote` is verified. Suggestions are for a person to act on, and bad news joins
        the case. While `status` is running, call get_investigation.
        """
        return self.client.investigate(customer, question, LONGEST_WAIT_S)

    def get_investigation(self, customer: CustomerId, investigation_id: str) -> Investigation:
        """An investigation that was started earlier. It waits a while for an unfinished one."""
        return self.client.investigation(customer, investigation_id, LONGEST_WAIT_S)

    def list_sources(self) -> SourcesBrief:
        """Each register and sanctions list: whether it is on, and which countries it covers."""
        return SourcesBrief.of(self.client.sources())
