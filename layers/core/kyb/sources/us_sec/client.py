"""Which questions are put to EDGAR."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from kyb.domain.identity.country import within
from kyb.domain.identity.names import Likeness, compare_company_names, legal_name
from kyb.domain.lookup import Missing
from kyb.domain.run.company import Company, Matches, Officers
from kyb.domain.run.party import Owners
from kyb.settings import RateLimit
from kyb.sources.registry import Registry
from kyb.sources.source import Question, Reply, Source, is_absent, segment, throttling_with
from kyb.sources.us_sec import forms
from kyb.sources.us_sec.filer import SITE, Filer, read_filer, schedule_paths
from kyb.sources.us_sec.titles import outline, spelled_out

T = TypeVar("T")

MAX_SCHEDULES = 60
MAX_INSIDER_REPORTS = 8
MAX_OPENED = 200
"""Of either kind, with those that prove to be about other companies. Each is a call."""
MAX_OLDER_LISTS = 10
MAX_NAMESAKES = 10
_LISTED = Question("search", "/files/company_tickers.json", base_url=SITE)
_NO_FILER = Missing(
    status="not_found",
    source="us_sec",
    detail="The SEC has no such listed company, which proves nothing: most firms are not listed.",
)


class _Read(NamedTuple, Generic[T]):
    values: list[T]
    complete: bool
    failure: Missing | None = None


class Edgar(Registry):
    source = Source(
        name="us_sec",
        title="The SEC's EDGAR",
        base_url="https://data.sec.gov",
        offers="Whether a US company is listed, its holders of over 5%, and insiders who have filed of late",
        probe=Question("company", "/submissions/CIK0000320193.json"),
        probe_field="cik",
        needs_contact=True,
        caveat="Holders' filings from before 18 December 2024 are free text, and are not read.",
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
        companies = tuple(filer.company for filer in filers.values)
        return Matches(companies=companies, complete=filers.complete, provenance=companies[0].provenance)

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
        reports = self._read(filer.insider_reports, partial(forms.insiders, filer.cik), MAX_INSIDER_REPORTS)
        newest = {officer.id: officer for report in reversed(reports.values) for officer in report}
        # The forms show who has filed, and not who serves today.
        return Officers(
            officers=tuple(newest.values()),
            complete=False,
            failure=reports.failure,
            provenance=filer.company.provenance,
        )

    def owners(self, company: Company) -> Owners | Missing:
        filer = self._filer_of(company)
        if isinstance(filer, Missing):
            return filer
        paths = self._all_schedules(filer)
        schedules = self._read(paths.values, partial(forms.schedule, filer.cik), MAX_SCHEDULES)
        holders, complete = forms.holders(schedules.values), paths.complete and schedules.complete
        if complete and not (filer.exchange or holders):
            return self._not_offered("list the owners of a company that is not listed")
        return Owners(
            owners=holders,
            exemption=filer.exchange and f"Its shares are listed on {filer.exchange}, as the SEC records.",
            complete=complete,
            failure=schedules.failure or paths.failure,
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
        namesakes = filers.values if isinstance(filers, _Read) and filers.complete else []
        same = [filer for filer in namesakes if _is_same(filer.company, company)]
        return same[0] if len(same) == 1 else self._not_offered("tell of a company that is not listed")

    def _listed_as(self, name: str, jurisdiction: str) -> _Read[Filer] | Missing:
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
        return _Read(filers, complete=len(ciks) <= MAX_NAMESAKES) if filers else _NO_FILER

    def _filer(self, cik: int, jurisdiction: str) -> Filer | Missing:
        question = Question("company", f"/submissions/CIK{cik:010}.json", may_be_absent=True)
        filer = self.asker.ask(self.source, question, partial(read_filer, cik))
        if filer is None or is_absent(filer):
            return _NO_FILER
        if isinstance(filer, Filer) and not within(filer.company.country, jurisdiction):
            return _NO_FILER
        return filer

    def _all_schedules(self, filer: Filer) -> _Read[str]:
        paths = list(filer.schedules)
        for name in filer.older_lists[:MAX_OLDER_LISTS]:
            question = Question("filings", f"/submissions/{segment(name.removesuffix('.json'))}.json")
            older = self.asker.ask(self.source, question, lambda it: schedule_paths(filer.cik, it.json()))
            if isinstance(older, Missing):
                return _Read(paths, complete=False, failure=older)
            paths += older
        return _Read(paths, complete=len(filer.older_lists) <= MAX_OLDER_LISTS)

    def _read(self, paths: Sequence[str], read: Callable[[str, Reply], T | None], most: int) -> _Read[T]:
        """The newest first, up to the first that fails.

        One that has been withdrawn, or that `read` finds to be about another company, does not count.
        """
        values: list[T] = []
        for opened, path in enumerate(paths):
            if len(values) == most or opened == MAX_OPENED:
                return _Read(values, complete=False)
            question = Question("filing", path, may_be_absent=True, base_url=SITE)
            value = self.asker.ask(self.source, question, partial(read, SITE + path))
            if isinstance(value, Missing):
                if not is_absent(value):
                    return _Read(values, complete=False, failure=value)
            elif value:
                values.append(value)
        return _Read(values, complete=True)


def _ciks(name: str, reply: Reply) -> list[int]:
    rows = list(reply.json().values())
    if not rows:
        raise ValueError("no listed company")
    # Comparing ten thousand names in full would take seconds.
    from rapidfuzz import fuzz, process

    titles = [row["title"] for row in rows]
    closest = process.extract(
        legal_name(name), titles, scorer=fuzz.token_sort_ratio, processor=outline, limit=50
    )
    named = (rows[at] for title, _, at in closest if _likenesses(name, spelled_out(title)) != {"different"})
    return list(dict.fromkeys(int(row["cik_str"]) for row in named))


def _likenesses(name: str, filed: Sequence[str]) -> set[Likeness]:
    return {compare_company_names(name, spelling) for spelling in filed}


def _is_same(filer: Company, company: Company) -> bool:
    if filer.lei and company.lei:
        return filer.lei == company.lei
    has_its_name = "same" in _likenesses(company.name, (filer.name, *filer.other_names))
    return has_its_name and company.country in (filer.country, "US")
