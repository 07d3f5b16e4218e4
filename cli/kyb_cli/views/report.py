"""A result as an analyst reads it: the verdict and its reasons first."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from kyb.domain.customer.record import Review
from kyb.domain.run.activity import declared_codes, registered_codes
from kyb.domain.run.company import Candidate
from kyb.domain.run.policy import Assessment
from kyb.domain.run.report import Check
from kyb.domain.run.result import Result
from kyb_cli.output import console, plain, print_json
from kyb_cli.views.hits import hits_view
from kyb_cli.views.layout import section, table
from kyb_cli.views.ownership import ownership_view
from kyb_cli.views.research import research_sections
from kyb_cli.views.verdict import verdict

_CHECK_STYLES = {"pass": "green", "fail": "bold red"}


def print_result(result: Result, as_json: bool, review: Review | None = None) -> None:
    if as_json:
        print_json(result)
    else:
        console.print(Group(brief_view(result), *_review(review or Review()), *_details(result)))


def brief_view(result: Result) -> RenderableType:
    company, assessment = result.company or result.request, result.assessment
    heading = Text.assemble(
        verdict(result.status, assessment.outcome),
        "  ",
        plain(company.name, "bold"),
        plain(f"  {company.country} {company.number or ''}".rstrip()),
    )
    standing = f"risk {assessment.risk}" if result.finished_at else result.stage or "not started"
    if result.request.is_demo:
        standing += ", invented for the demo"
    parts: list[RenderableType] = [heading, Text(f"{result.run_id}, {standing}", "dim")]
    if assessment.reasons:
        parts.append(table(("", ""), _reasons(assessment), unbroken=1))
    if result.candidates:
        parts.append(
            table(("Id", "Candidate", "Number", "Status", "Address"), map(_candidate, result.candidates))
        )
        parts.append(Text(f"kyb choose {result.run_id} ID", "bold"))
    return Group(*parts)


def _reasons(assessment: Assessment) -> Iterator[tuple[Text, Text]]:
    for action, alike in assessment.by_action().items():
        for reason in alike:
            yield Text("note" if reason.outcome == "clear" else "why", "dim"), plain(reason.message)
        if action:
            yield Text("next", "cyan"), plain(action, "cyan")


def _candidate(candidate: Candidate) -> tuple[object, ...]:
    since = f", formed {candidate.incorporated_on}" if candidate.incorporated_on else ""
    name = f"{candidate.name} (branch)" if candidate.is_branch else candidate.name
    number = f"{candidate.country} {candidate.number or candidate.lei or ''}"
    return plain(candidate.id, "bold"), name, number, candidate.status + since, candidate.address


def _review(review: Review) -> Iterator[RenderableType]:
    acts = [
        *((each.at, each.decision, each.by, each.reason) for each in review.decisions),
        *((each.at, f"cleared {each.hit_id}", each.by, each.reason) for each in review.clearances),
    ]
    rows = [(f"{at:%Y-%m-%d %H:%M}", act, by, " ".join(why.split())) for at, act, by, why in sorted(acts)]
    if rows:
        yield section("Decisions", table(("When (UTC)", "What", "By", "Reason"), rows, unbroken=2))
    exports = [(f"{each.at:%Y-%m-%d %H:%M}", each.format, each.by, each.digest) for each in review.exports]
    if exports:
        yield section("Exports", table(("When (UTC)", "Format", "By", "SHA-256"), exports, unbroken=2))
    if review.next_run_id:
        yield Text(f"A candidate was chosen; this run continues as {review.next_run_id}.")


def _details(result: Result) -> Iterator[RenderableType]:
    if result.changes:
        changes = ((change.fact, change.before, change.after) for change in result.changes)
        yield section(f"Changed since {result.compared_with}", table(("Fact", "Before", "Now"), changes))
    if result.report.checks:
        yield section("Checks", table(("", "", ""), map(_check, result.report.checks), unbroken=2))
    if about := list(_business(result)):
        yield section("What the business does", table(("", ""), about, unbroken=1))
    if result.screening.hits:
        yield section("Hits", hits_view(result.screening.hits))
    if result.company or result.ownership.holdings:
        yield section("Ownership", ownership_view(result.ownership, result.screening.hits))
    if result.officers:
        yield section(
            "Officers", table(("", ""), ((officer.name, officer.role) for officer in result.officers))
        )
    yield from research_sections(result.research)
    if result.coverage:
        yield section("Coverage", table(("", ""), _coverage(result), unbroken=1))


def _business(result: Result) -> Iterator[tuple[str, str]]:
    business = result.request.business
    for label, codes in (
        ("declared", declared_codes(business)),
        ("register", registered_codes(result.company)),
    ):
        yield from ((label, f"{code.title or ''} ({code.label})".lstrip()) for code in codes)
    if business:
        volume = business.monthly_volume
        stated = {
            "in its words": business.description,
            "countries": ", ".join(business.countries),
            "a month": None if volume is None else f"{volume:,.0f} {business.currency or ''}",
            "funds from": business.source_of_funds,
        }
        yield from ((label, text) for label, text in stated.items() if text)


def _check(check: Check) -> tuple[object, ...]:
    status = Text(check.status.replace("_", " "), _CHECK_STYLES.get(check.status, "yellow"))
    lines = [plain(check.summary), *([plain(check.source_url, "dim")] if check.source_url else [])]
    return check.check.replace("_", " "), status, Group(*lines)


def _coverage(result: Result) -> Iterator[tuple[str, str]]:
    for status in sorted({row.status for row in result.coverage}):
        rows = [row for row in result.coverage if row.status == status]
        sources = ", ".join(row.source for row in rows)
        details = dict.fromkeys(row.detail for row in rows if row.detail)
        yield status.replace("_", " "), " ".join((f"{sources}.", *details))
