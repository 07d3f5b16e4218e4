"""The `sanctions` check, and the reasons that screening gives for a review."""

from collections.abc import Iterator

from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.report import Check, Checked, CheckStatus, Reason
from kyb.domain.run.screening import STALE_AFTER, Hit, Screened
from kyb.screening.publishers import PUBLISHERS, doubts
from kyb.sources.opensanctions import OPENSANCTIONS

_TITLES = {OPENSANCTIONS.name: OPENSANCTIONS.title} | {name: own.title for name, own in PUBLISHERS.items()}


def sanctions_check(screened: Screened) -> Checked:
    """Cleared and discounted hits call for no review. A pass needs every list in use to be current."""
    screening = screened.screening
    if not screening.lists and not screened.matchers:
        summary = "No sanctions list is enabled, so nobody was screened."
        return Checked(
            check=Check(check="sanctions", status="not_covered", summary=summary),
            reasons=(Reason(code="sanctions_not_covered", about=SUBJECT, message=summary),),
        )
    open_hits = [hit for hit in screening.hits if hit.is_open]
    alerts, gaps = [_alert(hit) for hit in open_hits], _gaps(screened)
    status: CheckStatus = "pass"
    if any(alert.code == "sanctions_confirmed" for alert in alerts):
        status = "fail"
    elif gaps:
        status = "inconclusive"
    elif alerts:
        status = "warning"
    remarks = (doubt for version in screening.lists if not version.doubtful for doubt in doubts(version))
    summary = " ".join([_tally(screened), *(gap.message for gap in gaps), *remarks])
    url = open_hits[0].url if open_hits else None
    return Checked(
        check=Check(check="sanctions", status=status, summary=summary, source_url=url),
        reasons=(*alerts, *gaps, *_overruled(screening.hits)),
    )


def _alert(hit: Hit) -> Reason:
    codes = {"sanction": f"sanctions_{hit.status}", "pep": "pep_potential", "other": "watchlist_potential"}
    programmes = f"; {', '.join(hit.programmes)}" if hit.programmes else ""
    verb = "is" if hit.status == "confirmed" else "may be"
    return Reason(
        code=codes[hit.topic],
        about=hit.id,
        message=f"{hit.party_name} {verb} the party listed as {hit.matched_name} "
        f"({_TITLES[hit.list]}, entry {hit.entry_id}{programmes}).",
        source_url=hit.url,
    )


def _overruled(hits: tuple[Hit, ...]) -> Iterator[Reason]:
    for hit in hits:
        same_number = any((row.field, row.verdict) == ("number", "agrees") for row in hit.comparisons)
        if hit.status == "cleared" and same_number:
            message = (
                f"An analyst cleared the hit on {hit.party_name}, although its number is that of "
                f"{hit.matched_name} ({_TITLES[hit.list]}, entry {hit.entry_id})."
            )
            yield Reason(
                code="sanctions_cleared_despite_number", about=hit.id, message=message, source_url=hit.url
            )


def _gaps(screened: Screened) -> list[Reason]:
    problems = {"missing": "is missing", "stale": f"was last refreshed over {STALE_AFTER.days} days ago"}
    gaps = [
        Reason(
            code="sanctions_list_unavailable",
            about=version.list,
            message=f"The {_TITLES[version.list]} {problems[version.status]}.",
            retryable=True,
        )
        for version in screened.screening.lists
        if version.status != "current"
    ]
    gaps += (
        Reason(
            code="sanctions_list_doubtful",
            about=f"{version.list} {version.version}",
            message=" ".join(doubts(version)),
        )
        for version in screened.screening.lists
        if version.doubtful
    )
    gaps += (
        Reason(code="name_not_compared", message=f"{name} has no Latin spelling to compare with the lists.")
        for name in screened.screening.not_compared
    )
    for failure in screened.failures:
        gaps.append(
            Reason(
                code="source_unavailable",
                about=failure.source,
                message=failure.detail,
                retryable=failure.retryable,
            )
        )
    return gaps


def _tally(screened: Screened) -> str:
    screening = screened.screening
    used = [version.list for version in screening.lists if version.status != "missing"]
    failed = {failure.source for failure in screened.failures} - {hit.list for hit in screening.hits}
    used += (matcher for matcher in screened.matchers if matcher not in failed)
    if not used:
        return "Nobody could be screened."
    statuses = [hit.status for hit in screening.hits]
    found = ", ".join(f"{statuses.count(status)} {status}" for status in dict.fromkeys(statuses))
    names = "1 name" if screening.names_screened == 1 else f"{screening.names_screened} names"
    hits = f"Hits: {found}" if found else "No hits"
    return f"Screened {names} against {', '.join(used)}. {hits}."
