"""The `registration` check of an identified company: its status, and the red flags that registers state."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from kyb.domain.run.company import Company
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.report import Checked, CheckStatus, Reason, about
from kyb.sources.declared import source_named
from kyb.verification.reasons import checked

YEAR = timedelta(days=365)


def is_stale(company: Company, today: datetime) -> bool:
    refreshed_at = company.provenance.refreshed_at
    return refreshed_at is not None and today - refreshed_at > YEAR


def registration_check(company: Company, doubts: Sequence[Reason], today: datetime) -> Checked:
    url = company.provenance.url
    stated = [
        Reason(code=code, about=_subject_of(code, company), message=text, source_url=url)
        for code, text in _stated(company, today)
    ]
    flags = [
        Reason(code=it.code, about=about(it.sign), message=it.detail, source_url=url)
        for it in company.red_flags
    ]
    record = f"{company.name} ({' '.join(filter(None, (company.country, company.number)))})"
    standing = f"{record} is active." if company.status == "active" else f"{record} is on record."
    return with_doubts(checked("registration", "pass", standing, url=url), (*stated, *flags, *doubts))


def with_doubts(registration: Checked, doubts: Sequence[Reason]) -> Checked:
    if not doubts:
        return registration
    reasons = (*registration.reasons, *doubts)
    summary = " ".join((registration.check.summary, *(doubt.message for doubt in doubts)))
    check = registration.check.model_copy(update={"status": _status(reasons), "summary": summary})
    return Checked(check=check, reasons=reasons)


def _status(reasons: Sequence[Reason]) -> CheckStatus:
    if any(reason.kind.has(Trait.FAILS) for reason in reasons):
        return "fail"
    if any(reason.kind.has(Trait.DOUBTS) for reason in reasons):
        return "inconclusive"
    return "warning" if reasons else "pass"


def _subject_of(code: Code, company: Company) -> str:
    """Whoever approved a voluntary arrangement has not approved the liquidation that follows it."""
    return about(company.status_text) if code == Code.company_insolvent else SUBJECT


def _stated(company: Company, today: datetime) -> Iterator[tuple[Code, str]]:
    source = source_named(company.provenance.source).title
    wording = f' The register says "{company.status_text}".' if company.status_text else ""
    if company.status == "dissolved":
        when = f" on {company.dissolved_on}" if company.dissolved_on else ""
        yield Code.company_dissolved, f"The company was dissolved{when}."
    elif company.status == "insolvent":
        yield Code.company_insolvent, f"The company is in insolvency or liquidation.{wording}"
    elif company.status == "unknown":
        yield Code.status_unknown, f"{source} does not say whether the company is active.{wording}"
    if is_stale(company, today):
        refreshed = f"{company.provenance.refreshed_at:%Y-%m-%d}"
        yield Code.registration_stale, f"{source} last refreshed this record on {refreshed}, over a year ago."
    if company.is_branch:
        yield Code.company_is_branch, "The record is of a branch, not of the company that it belongs to."
    if company.incorporated_on and today.date() - company.incorporated_on < YEAR:
        yield Code.recently_incorporated, f"Incorporated on {company.incorporated_on}, less than a year ago."
