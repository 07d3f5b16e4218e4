"""Customers and cases."""

from collections.abc import Iterable

from rich.console import Group, RenderableType

from kyb.domain.customer.concerns import CaseReason
from kyb.domain.customer.entry import Entry
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.run_ended import RunEnded
from kyb.domain.customer.summary import Case, CustomerSummary, Named
from kyb_cli.output import plain
from kyb_cli.views.layout import section, table
from kyb_cli.views.monitoring import screened_words


def customers_view(customers: Iterable[CustomerSummary]) -> RenderableType:
    rows = (
        (
            _handle(each),
            _company(each),
            each.status,
            None if each.status == "erased" else each.rating.level,
            "open" if each.open_case_id else None,
            each.next_review_on,
        )
        for each in customers
    )
    return table(("Customer", "Company", "Status", "Rating", "Case", "Next review"), rows)


def cases_view(cases: Iterable[Case]) -> RenderableType:
    rows = (
        (
            case.run_ids[-1],
            f"{case.opened_at:%Y-%m-%d}",
            Group(plain(_company(case)), plain(_handle(case), "dim")),
            Group(plain(_state(case)), *([plain(case.assignee_name, "dim")] if case.assignee else [])),
            case.risk,
            ", ".join(case.reasons).replace("_", " ") or _without_reasons(case),
        )
        for case in cases
    )
    return table(("Last run", "Opened", "Customer", "State", "Risk", "Reasons"), rows, unbroken=2)


def proposals_view(customers: Iterable[CustomerSummary]) -> RenderableType:
    rows = (
        (
            _handle(customer),
            proposal.number,
            _company(customer),
            proposal.by_name,
            f"{proposal.sentence()} “{proposal.reason}”",
        )
        for customer in customers
        for proposal in customer.proposals
    )
    return table(("Customer", "Number", "Company", "By", "What"), rows, unbroken=2)


def customer_view(customer: CustomerRecord) -> RenderableType:
    facts = {
        "Customer": customer.customer_id,
        "Reference": customer.reference,
        "Number": customer.number,
        "Status": f"{customer.status}, under a legal hold" if customer.on_hold else customer.status,
        "Rating": None if customer.status == "erased" else _rating(customer),
        "True matches": "; ".join(map(str, customer.true_matches)),
        "Held": customer.held_since and "Monitoring has found reasons for a case; see `kyb monitor status`.",
        "Last screened": customer.last_screened
        and screened_words(customer.last_screened.at, customer.last_screened.lists),
        "Next recheck": customer.next_recheck_on,
        "Next review": customer.next_review_on,
        "Kept until": customer.retain_until,
        "Kind": customer.entity_kind != "company" and customer.entity_kind.replace("_", " "),
        "Ends as": customer.ends and customer.ends.replace("_", " "),
        "Business": customer.business and customer.business.description,
        "Trades as": ", ".join(customer.trading_names),
        "Declared": ", ".join(party.name for party in customer.people),
    }
    parts: list[RenderableType] = [
        plain(_company(customer), "bold"),
        table(("", ""), (row for row in facts.items() if row[1]), unbroken=1),
    ]
    if case := customer.open_case:
        reasons = ((reason.risk, _reason(reason, customer)) for reason in customer.unresolved)
        body = table(("", ""), reasons, unbroken=1) if customer.unresolved else plain(_without_reasons(case))
        parts.append(section(f"Case {case.case_id} ({_state(case)})", body))
    if customer.links:
        links = ((it.reference or it.customer_id, it.name, it.status, it.through) for it in customer.links)
        parts.append(section("Links", table(("Customer", "Company", "Status", "Through"), links)))
    entries = (
        (entry.number, f"{entry.at:%Y-%m-%d %H:%M}", entry.by_name or entry.by, _told(entry, customer))
        for entry in customer.timeline
    )
    return Group(*parts, section("Timeline", table(("", "When (UTC)", "Who", "What"), entries, unbroken=2)))


def _told(entry: Entry, customer: CustomerRecord) -> RenderableType:
    """A run's id follows its sentence, for `kyb show`."""
    run_ids = [entry.run_id] if isinstance(entry, RunEnded) else []
    return Group(plain(customer.tell(entry)), *(plain(run_id, "dim") for run_id in run_ids))


def _rating(customer: CustomerRecord) -> RenderableType:
    rating = customer.rating
    thresholds = ", ".join(f"{level} from {points}" for level, points in customer.rating_thresholds.items())
    total = f"{sum(factor.points for factor in rating.factors)} points ({thresholds})"
    level = f"{rating.level}, set by {rating.set_by}: {rating.reason}" if rating.set_by else rating.level
    return Group(
        plain(level),
        *(plain(f"+{it.points} {it.message}", "dim") for it in rating.factors),
        plain(total, "dim"),
    )


def _reason(reason: CaseReason, customer: CustomerRecord) -> RenderableType:
    hits = (
        f"{hit.hit_id} is cleared."
        if customer.is_cleared(hit)
        else f"If false: kyb clear {hit.run_id} {hit.hit_id}"
        for hit in reason.hits
    )
    return Group(plain(reason.message), *(plain(hit, "dim") for hit in hits))


def _state(case: Case) -> str:
    return "link expired" if case.has_link_expired else case.state


def _without_reasons(case: Case) -> str:
    return "none" if case.closed_at else "none, but a person must decide"


def _company(row: Named) -> str:
    if not row.name:
        return "An erased customer"
    return f"{row.name} ({row.country}, invented)" if row.is_demo else f"{row.name} ({row.country})"


def _handle(row: Named) -> str:
    return row.reference or row.customer_id
