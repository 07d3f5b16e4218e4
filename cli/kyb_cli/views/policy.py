"""A policy's preview, and the policy in force."""

from typing import Any

from rich.console import Group, RenderableType

from kyb.monitoring.policy_change import CustomerChange, Preview
from kyb_cli.output import plain
from kyb_cli.views.layout import table

MAX_ROWS = 200
_FIELDS = {"outcome": "Outcome", "risk": "Risk", "rating": "Rating", "next_review_on": "Review"}
_SOURCES = {"shipped": "as shipped", "KYB_POLICY": "from KYB_POLICY", "set": "as it was last set"}


def preview_view(preview: Preview) -> RenderableType:
    changes = preview.changes
    headline = f"Policy {preview.version} would change {len(changes):,} of {preview.customers:,} customers."
    if not changes:
        return plain(headline)
    opened = sum(it.after.case_open and not it.before.case_open for it in changes)
    closed = sum(it.before.case_open and not it.after.case_open for it in changes)
    summary = f"{headline} Cases to open: {opened:,}. Cases to close: {closed:,}. Nothing was stored."
    if len(changes) > MAX_ROWS:
        summary += f" These are the first {MAX_ROWS}; --json gives them all."
    return Group(table(("Customer", "Change", "Why"), map(_row, changes[:MAX_ROWS])), "", plain(summary))


def in_force_view(in_force: dict[str, Any]) -> RenderableType:
    headline = plain(f"Policy {in_force['version']} is in force, {_SOURCES[in_force['source']]}.")
    parts: list[RenderableType] = [headline]
    if in_force["history"]:
        parts.append(_policies("Set on", in_force["history"]))
    if in_force["proposals"]:
        waits = plain("Waiting for another approver to set the same file, which --json gives:")
        parts += ["", waits, _policies("Proposed on", in_force["proposals"])]
    return Group(*parts)


def _policies(when: str, policies: list[dict[str, Any]]) -> RenderableType:
    rows = [(it["at"][:10], it["version"], _authors(it), it["reason"]) for it in policies]
    return table((when, "Version", "By", "Reason"), rows)


def _authors(made: dict[str, Any]) -> str:
    return " and ".join(filter(None, (made.get("proposed_by_name"), made["by_name"])))


def _row(change: CustomerChange) -> tuple[Group, Group, Group]:
    before, after = dict(change.before), dict(change.after)
    moves = [
        f"{title}: {before[it]} to {after[it]}" for it, title in _FIELDS.items() if before[it] != after[it]
    ]
    if change.before.case_open != change.after.case_open:
        moves.append("A case opens" if change.after.case_open else "Its case closes")
    who = (change.name, change.reference or change.customer_id)
    return Group(*map(plain, who)), Group(*map(plain, moves)), Group(*map(plain, change.why))
