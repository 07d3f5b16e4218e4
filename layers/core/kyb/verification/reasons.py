"""Short ways to state a check and its reasons."""

from kyb.domain.lookup import Missing
from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Check, Checked, CheckStatus, Reason, about

STEP_FAILED = Missing(status="unavailable", detail="The lookup did not finish.", retryable=True)
"""Stands in for an answer that was never stored."""


def checked(
    check: str,
    status: CheckStatus,
    summary: str,
    code: Code | None = None,
    url: str | None = None,
    *,
    of: object = None,
    action: str | None = None,
) -> Checked:
    """With a `code`, the summary is also the check's one reason, which is `of` the company or of a detail."""
    topic = about(of) if of else SUBJECT
    reasons = (
        (Reason(code=code, about=topic, message=summary, source_url=url, next_action=action),) if code else ()
    )
    return Checked(check=Check(check=check, status=status, summary=summary, source_url=url), reasons=reasons)


def outage(missing: Missing) -> Reason:
    return Reason(
        code=Code.source_unavailable,
        about=missing.source,
        message=missing.detail,
        retryable=missing.retryable,
    )


def unanswered(check: str, missing: Missing, not_covered_code: Code, *, of: object = None) -> Checked:
    if missing.status != "unavailable":
        return checked(check, "not_covered", missing.detail, not_covered_code, of=of)
    return Checked(
        check=Check(check=check, status="inconclusive", summary=missing.detail), reasons=(outage(missing),)
    )
