"""The API as the commands and the console use it, the same for the local stack and a deployed one."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import httpx

from kyb.api.polling import polls
from kyb.api.segments import to_segment
from kyb.api.statuses import error_for
from kyb.domain.book.overview import Overview
from kyb.domain.customer.dismissal import Dismissal, Reinstatement
from kyb.domain.customer.export import CustomerExport, Sample
from kyb.domain.customer.investigation import Investigation, InvestigationPage
from kyb.domain.customer.record import CustomerRecord, Review, TimelinePage
from kyb.domain.customer.review import Clearance, Decision, Export, Withdrawal
from kyb.domain.customer.summary import Case, CustomerSummary
from kyb.domain.errors import BadInput, KybError
from kyb.domain.run.logs import Calls, ProviderCall
from kyb.domain.run.result import Result, RunSummary
from kyb.domain.sources import SourceState

# A little longer than the state machine's own limit.
LONGEST_RUN_S = 3900

EXPORT_SUFFIXES = {"html": ".html", "bods": ".bods.json", "bundle": ".zip"}


class Client:
    def __init__(self, api: httpx.Client) -> None:
        self.api = api

    def start(self, request: Mapping[str, Any]) -> str:
        return str(self._send("POST", "/v1/runs", json=request).json()["run_id"])

    def wait(self, run_id: str, on_stage: Callable[[str], None] = lambda _: None) -> Result:
        for _ in polls(LONGEST_RUN_S):
            result = self.result(run_id)
            if result.finished_at:
                return result
            held_back = f" (waiting for the rate limit of {result.waiting_for})" if result.waiting_for else ""
            on_stage((result.stage or result.status) + held_back)
        raise KybError(f"Run {run_id} has not ended; `kyb show {run_id}` tells where it stands.")

    def run(self, request: Mapping[str, Any]) -> Result:
        return self.wait(self.start(request))

    def result(self, run_id: str) -> Result:
        return Result.model_validate_json(self._send("GET", _path(run_id)).content)

    def runs(self, reference: str | None = None) -> Iterator[RunSummary]:
        """Newest first."""
        for page in self.pages("/v1/runs", reference=reference or None):
            yield from map(RunSummary.model_validate, page["runs"])

    def calls(self, run_id: str) -> Calls:
        """All three logs, whole and in order of time."""
        pages = list(self.pages(_path(run_id, "calls")))
        calls = Calls.model_validate(
            {log: [r for page in pages for r in page[log]] for log in Calls.model_fields}
        )
        in_order = tuple(sorted(calls.provider_calls, key=lambda call: call.called_at))
        return calls.model_copy(update={"provider_calls": in_order})

    def reply(self, run_id: str, source: str, fingerprint: str, attempt: int | None = None) -> ProviderCall:
        """The run's last call with this fingerprint, or its first, second and so on."""
        address = path("runs", run_id, "calls", source, fingerprint)
        return ProviderCall.model_validate(self.get(address, attempt=attempt))

    def review(self, run_id: str) -> Review:
        return Review.model_validate_json(self._send("GET", _path(run_id, "review")).content)

    def sources(self, stack: str | None = None) -> list[SourceState]:
        return list(map(SourceState.model_validate, self.get("/v1/sources", stack=stack)))

    def probe_sources(self, source: str | None = None, stack: str | None = None) -> list[SourceState]:
        return list(
            map(SourceState.model_validate, self.post("/v1/sources/probes", source=source, stack=stack))
        )

    def customers(self, **filters: object) -> Iterator[CustomerSummary]:
        shown = set()
        for page in self.pages("/v1/customers", **filters):
            for customer in map(CustomerSummary.model_validate, page["customers"]):
                # A search can meet a customer again on a later page, under another of its names.
                if customer.customer_id not in shown:
                    shown.add(customer.customer_id)
                    yield customer

    def customer(
        self, id_or_reference: str, as_of: object = None, *, whole: bool = True, links: bool = True
    ) -> CustomerRecord:
        """With its `whole` timeline, or only the newest page of it."""
        found = self.get(path("customers", id_or_reference), as_of=as_of, links=None if links else False)
        record = CustomerRecord.model_validate(found)
        while whole and record.timeline_cursor:
            record.reach_back(self.timeline(record.customer_id, record.timeline_cursor))
        return record

    def timeline(self, customer_id: str, cursor: object) -> TimelinePage:
        """The entries up to the one that the cursor numbers."""
        return TimelinePage.model_validate(
            self.get(path("customers", customer_id, "timeline"), cursor=cursor)
        )

    def cases(self, **filters: object) -> Iterator[Case]:
        for page in self.pages("/v1/cases", **filters):
            yield from map(Case.model_validate, page["cases"])

    def overview(self, first_day: object = None, last_day: object = None, demo: object = None) -> Overview:
        period = {"from": first_day, "to": last_day}
        return Overview.model_validate(self.get("/v1/report", demo=demo, **period))

    def choose(
        self, run_id: str, candidate_id: str, last_entry: int | None = None, reason: str | None = None
    ) -> str:
        """The id of the run that continues."""
        return str(
            self.post(
                _path(run_id, "choice"), candidate_id=candidate_id, last_entry=last_entry, reason=reason
            )["run_id"]
        )

    def decide(self, run_id: str, decision: str, reason: str, last_entry: int | None = None) -> Decision:
        return Decision.model_validate(
            self.post(_path(run_id, "decisions"), decision=decision, reason=reason, last_entry=last_entry)
        )

    def clear(self, run_id: str, hit_id: str, reason: str, last_entry: int | None = None) -> Clearance:
        made = self.post(_path(run_id, "clearances"), hit_id=hit_id, reason=reason, last_entry=last_entry)
        return Clearance.model_validate(made)

    def clear_all(
        self, run_id: str, hit_ids: list[str], reason: str, last_entry: int | None = None
    ) -> list[Clearance]:
        sent = {"hit_ids": hit_ids, "reason": reason, "last_entry": last_entry}
        made = self.post(_path(run_id, "clearances", "batch"), **sent)
        return list(map(Clearance.model_validate, made["clearances"]))

    def withdraw(self, run_id: str, hit_id: str, reason: str, last_entry: int | None = None) -> Withdrawal:
        made = self.post(_path(run_id, "withdrawals"), hit_id=hit_id, reason=reason, last_entry=last_entry)
        return Withdrawal.model_validate(made)

    def dismiss(self, run_id: str, finding_id: str, reason: str, last_entry: int | None = None) -> Dismissal:
        sent = {"finding_id": finding_id, "reason": reason, "last_entry": last_entry}
        return Dismissal.model_validate(self.post(_path(run_id, "dismissals"), **sent))

    def reinstate(
        self, run_id: str, finding_id: str, reason: str, last_entry: int | None = None
    ) -> Reinstatement:
        sent = {"finding_id": finding_id, "reason": reason, "last_entry": last_entry}
        return Reinstatement.model_validate(self.post(_path(run_id, "reinstatements"), **sent))

    def brief(self, id_or_reference: str) -> Investigation:
        return Investigation.model_validate(self.get(path("customers", id_or_reference, "brief")))

    def investigate(
        self, id_or_reference: str, question: str | None = None, wait_s: float = LONGEST_RUN_S
    ) -> Investigation:
        """It may still be running when the wait is over."""
        begun = self.post(path("customers", id_or_reference, "investigations"), question=question)
        return self.investigation(id_or_reference, begun["investigation_id"], wait_s)

    def investigations(self, id_or_reference: str) -> InvestigationPage:
        """The newest."""
        return InvestigationPage.model_validate(
            self.get(path("customers", id_or_reference, "investigations"))
        )

    def investigation(self, id_or_reference: str, investigation_id: str, wait_s: float = 0) -> Investigation:
        address = path("customers", id_or_reference, "investigations", investigation_id)
        for _ in polls(wait_s):
            found = Investigation.model_validate(self.get(address))
            if found.status != "running":
                break
        return found

    def export(self, run_id: str, format: str) -> tuple[Export, bytes]:
        made = self.post(_path(run_id, "exports"), format=format)
        return Export.model_validate(made), self.download(made["url"]).content

    def export_customer(
        self, id_or_reference: str, format: str, sample: Sample | None = None
    ) -> tuple[CustomerExport, bytes]:
        drawn = sample.model_dump() if sample else None
        made = self.post(path("customers", id_or_reference, "exports"), format=format, sample=drawn)
        return CustomerExport.model_validate(made), self.download(made["url"]).content

    def download(self, url: str, headers: dict[str, str] | None = None) -> httpx.Response:
        # The address is signed already, and S3 refuses a second signature.
        return self._send("GET", url, auth=None, headers=headers)

    def exchange(self, method: str, url: str, **options: Any) -> httpx.Response:
        """The API's reply, whatever its status. A large one is fetched from where it was put."""
        try:
            response = self.api.request(method, url, follow_redirects=False, **options)
        except UnicodeEncodeError:
            raise BadInput("An argument holds bytes that are not UTF-8 text.") from None
        except httpx.TransportError as error:
            raise KybError(f"The API did not answer: {error}") from None
        if response.status_code == httpx.codes.SEE_OTHER:
            return self.download(response.headers["Location"])
        return response

    def get(self, address: str, /, **query: object) -> Any:
        """The reply's JSON. Here and in `post`, a None is left out, and a refusal raises its `KybError`."""
        return self._send("GET", address, params=_given(query)).json()

    def post(self, address: str, /, **body: object) -> Any:
        return self._send("POST", address, json=_given(body)).json()

    def pages(self, address: str, /, **query: object) -> Iterator[Any]:
        """Each page's JSON, fetched when its turn comes."""
        while True:
            page = self.get(address, **query)
            yield page
            if not page["next_cursor"]:
                return
            query["cursor"] = page["next_cursor"]

    def _send(self, method: str, url: str, **options: Any) -> httpx.Response:
        response = self.exchange(method, url, **options)
        if response.headers.get("Content-Type") == "application/problem+json":
            raise error_for(response.status_code, response.json()["detail"])
        if response.is_success:
            return response
        raise KybError(f"The API answered {response.status_code}: {response.text[:300]}")


def path(*parts: str) -> str:
    """A route's address, in which no part can name another route: `path("customers", reference)`."""
    if not all(part.strip() for part in parts):
        raise BadInput("An id is blank.")
    return "/v1/" + "/".join(to_segment(part.strip()) for part in parts)


def _path(run_id: str, *action: str) -> str:
    if not run_id.strip(". "):
        raise BadInput("The run's id is blank.")
    return path("runs", run_id, *action)


def _given(fields: Mapping[str, object]) -> Any:
    return {name: value for name, value in fields.items() if value is not None}
