"""The `sanctions` check, and the reasons that screening gives for a review."""

from collections.abc import Iterator

from kyb.domain.run.ownership import SUBJECT
from kyb.domain.run.reasons import Code
from kyb.domain.run.report import Check, Checked, CheckStatus, Reason, about
from kyb.domain.run.screening import STALE_AFTER, Hit, Screened
from kyb.screening.publishers import doubts, list_title
from kyb.sources.opensanctions import OPENSANCTIONS

_CODES = {
    "export_control": Code.export_control_potential,
    "own_list": Code.own_list_potential,
    "pep": Code.pep_potential,
    "other": Code.watchlist_potential,
}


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
    programmes = f"; {', '.join(hit.programmes)}" if hit.programmes else ""
    verb = "is" if hit.status == "confirmed" else "may be"
    code = f"sanctions_{hit.status}" if hit.topic == "sanction" else _CODES[hit.topic]
    where = hit.document
    quoted = ""
    if where and where.typed_in:
        quoted = f" The customer's {where.typed_in} says: “{where.quote}”"
    elif where:
        quoted = f" Page {where.page} of document {where.document_id} says: “{where.quote}”"
    return Reason(
        code=Code.document_names_listed_party if where else code,
        about=hit.id,
        message=f"{hit.party_name} {verb} the party listed as {hit.matched_name} "
        f"({_title(hit.list)}, entry {hit.entry_id}{programmes}).{quoted}",
        source_url=hit.url,
    )


def _title(list_name: str) -> str:
    return OPENSANCTIONS.title if list_name == OPENSANCTIONS.name else list_title(list_name)


def _overruled(hits: tuple[Hit, ...]) -> Iterator[Reason]:
    for hit in hits:
        same_number = any((row.field, row.verdict) == ("number", "agrees") for row in hit.comparisons)
        if hit.status == "cleared" and same_number:
            message = (
                f"An analyst cleared the hit on {hit.party_name}, although its number is that of "
                f"{hit.matched_name} ({_title(hit.list)}, entry {hit.entry_id})."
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
            message=f"The {_title(version.list)} {problems[version.status]}.",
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
        Reason(
            code="name_not_compared",
            about=about(name),
            message=f"{name} has no Latin spelling to compare with the lists.",
        )
        for name in screened.screening.not_compared
    )
    if not screened.matchers and all(version.own for version in screened.screening.lists):
        message = "No official sanctions list is enabled, so only the firm's own lists were screened."
        gaps.append(Reason(code=Code.sanctions_not_covered, about=SUBJECT, message=message))
    for document_id in screened.screening.unscreened_documents:
        message = f"There was no time to screen all the names in document {document_id}."
        gaps.append(Reason(code=Code.limit_reached, about=document_id, message=message))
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
