"""Which questions are put to EDGAR."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from rapidfuzz import fuzz, process, utils

from kyb.domain.identity.country import within
from kyb.domain.identity.legal_forms import without_legal_form
from kyb.domain.identity.names import compare_company_names
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Matches, Officers
from kyb.domain.run.party import Owners
from kyb.settings import RateLimit
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, is_absent, throttling_with
from kyb.sources.us_sec import forms
from kyb.sources.us_sec.filer import SITE, Filer, read_filer

T = TypeVar("T")

MAX_FILINGS = 8
"""Of holders, and again of insiders. Each is a call."""
MAX_NAMESAKES = 3
_LISTED = Question("search", "/files/company_tickers.json", base_url=SITE)
_NO_FILER = Missing(
    status="not_found",
    source="us_sec",
    detail="The SEC has no such listed company, which proves nothing: most firms are not listed.",
)


class Edgar(Registry):
    source = Source(
        name="us_sec",
        title="The SEC's EDGAR",
        base_url="https://data.sec.gov",
        offers="Whether a US company is listed, its holders of over 5%, and insiders who have filed of late",
        probe=Question("company", "/submissions/CIK0000320193.json"),
        probe_field="cik",
        needs_contact=True,
        rate_limits=(RateLimit(calls=10, window_s=1),),
        classify=throttling_with(503),
    )
    countries = frozenset({"US"})
    capabilities = frozenset({"legal_entity_data", "officers", "beneficial_owners"})
    standing = "directory"
    has_own_numbers = True

    def search(self, name: str, jurisdiction: str) -> Matches | Missing:
        filers = self._listed_as(name, jurisdiction)
        if isinstance(filers, Missing):
            return filers
        return Matches(companies=tuple(it.company for it in filers), provenance=filers[0].company.provenance)

    def company(self, number: str, jurisdiction: str) -> Company | Missing:
        """By CIK, which beside a state must be marked or padded: the state's own numbers look alike."""
        bare = r"|\d{1,9}" if jurisdiction == "US" else ""
        if not re.fullmatch(rf"CIK\W*\d{{1,10}}|0\d{{9}}{bare}", number, re.IGNORECASE | re.ASCII):
            return _NO_FILER
        filer = self._filer(int(re.sub(r"\D", "", number)), jurisdiction)
        return filer if isinstance(filer, Missing) else filer.company

    def officers(self, company: Company) -> Officers | Missing:
        filer = self._filer_of(company)
        if isinstance(filer, Missing):
            return filer
        reports, failure = self._read(filer.insider_reports, partial(forms.insiders, filer.cik))
        newest = {officer.id: officer for report in reversed(reports) for officer in report}
        # The forms show who has filed, and not who serves today.
        return Officers(
            officers=tuple(newest.values()),
            complete=False,
            failure=failure,
            provenance=filer.company.provenance,
        )

    def owners(self, company: Company) -> Owners | Missing:
        filer = self._filer_of(company)
        if isinstance(filer, Missing):
            return filer
        schedules, failure = self._read(filer.schedules, partial(forms.schedule, filer.cik))
        holders = forms.holders(filter(None, schedules))
        if not (filer.exchange or holders or failure):
            return self._not_offered("list the owners of a company that is not listed")
        return Owners(
            owners=holders,
            exemption=filer.exchange and f"Its shares are listed on {filer.exchange}, as the SEC records.",
            complete=not failure,
            failure=failure,
            discloses_people=bool(filer.exchange),
            provenance=filer.company.provenance,
        )

    def _filer_of(self, company: Company) -> Filer | Missing:
        """Another source's record is tied to a filer by its whole name and its state."""
        if company.provenance.source == self.source.name and company.number:
            return self._filer(int(company.number), company.country)
        filers = self._listed_as(company.name, company.country)
        if isinstance(filers, Missing) and not is_absent(filers):
            return filers
        same = [it for it in ([] if isinstance(filers, Missing) else filers) if _is_same(it.company, company)]
        return same[0] if len(same) == 1 else self._not_offered("tell of a company that is not listed")

    def _listed_as(self, name: str, jurisdiction: str) -> list[Filer] | Missing:
        ciks = self.asker.ask(self.source, _LISTED, partial(_ciks, name))
        if isinstance(ciks, Missing):
            return ciks
        filers = []
        for cik in ciks[:MAX_NAMESAKES]:
            filer = self._filer(cik, jurisdiction)
            if isinstance(filer, Filer):
                filers.append(filer)
            elif not is_absent(filer):
                return filer
        return filers or _NO_FILER

    def _filer(self, cik: int, jurisdiction: str) -> Filer | Missing:
        question = Question("company", f"/submissions/CIK{cik:010}.json", may_be_absent=True)
        filer = self.asker.ask(self.source, question, partial(read_filer, cik))
        if filer is None or is_absent(filer):
            return _NO_FILER
        if isinstance(filer, Filer) and not within(filer.company.country, jurisdiction):
            return _NO_FILER
        return filer

    def _read(self, paths: Sequence[str], read: Callable[[str, Reply], T]) -> tuple[list[T], Missing | None]:
        """The newest first, up to the first that fails. One that has been withdrawn is passed over."""
        values = []
        for path in paths[:MAX_FILINGS]:
            question = Question("filing", path, may_be_absent=True, base_url=SITE)
            value = self.asker.ask(self.source, question, partial(read, SITE + path))
            if not isinstance(value, Missing):
                values.append(value)
            elif not is_absent(value):
                return values, value
        return values, None


def _ciks(name: str, reply: Reply) -> list[int]:
    rows = list(reply.json().values())
    if not rows:
        raise ValueError("no listed company")
    # Comparing ten thousand names in full would take seconds.
    titles = [row["title"] for row in rows]
    closest = process.extract(
        without_legal_form(name), titles, scorer=fuzz.WRatio, processor=utils.default_process, limit=50
    )
    named = (rows[at] for title, _, at in closest if compare_company_names(name, title) != "different")
    return list(dict.fromkeys(int(row["cik_str"]) for row in named))


def _is_same(filer: Company, company: Company) -> bool:
    if filer.lei and company.lei:
        return filer.lei == company.lei
    return (
        company.country in (filer.country, "US") and compare_company_names(filer.name, company.name) == "same"
    )
