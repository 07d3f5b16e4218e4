"""What differs between two results for the same customer."""

from collections.abc import Iterable

from kyb.domain.run.ownership import Holding
from kyb.domain.run.result import Change, Facts, Result


def changes_between(before: Result, after: Result) -> tuple[Change, ...]:
    old, new = _facts(before), _facts(after)
    if any(result.cause == "recheck" and result.research.researcher is None for result in (before, after)):
        # One side was spared its research, so only what code established can be compared.
        old, new = _hard_facts(before), _hard_facts(after)
    return tuple(
        Change(fact=fact, before=old.get(fact), after=new.get(fact))
        for fact in old | new
        if old.get(fact) != new.get(fact)
    )


def gains(before: Result, after: Facts) -> bool:
    """Whether anything is on record that was not. A fact that has only gone is nothing to research."""
    known_hits = {hit.id for hit in before.screening.hits}
    has_new_hit = any(hit.is_open and hit.id not in known_hits for hit in after.screening.hits)
    return has_new_hit or not set(_on_record(after)) <= set(_on_record(before))


def _facts(result: Result) -> dict[str, str]:
    quoted = (*result.research.evidence, *result.research.overlooked)
    sources = ((f"adverse source {it.source_url}", "cited") for it in quoted if it.adverse)
    return {"outcome": result.assessment.outcome} | _hard_facts(result) | _gathered(sources)


def _hard_facts(result: Result) -> dict[str, str]:
    checks = ((f"{check.check} check", check.status) for check in result.report.checks)
    hits = ((f"hit on {it.party_name} ({it.list} {it.entry_id})", it.status) for it in result.screening.hits)
    return _gathered((*_on_record(result), *checks, *hits))


def _on_record(found: Result | Facts) -> list[tuple[str, str]]:
    ownership = found.ownership
    names = {party.id: party.name for party in ownership.parties}
    company = found.company.model_dump() if found.company else {}
    return [
        *((field, company[field]) for field in ("name", "number", "status", "address") if company.get(field)),
        *((f"officer {officer.name}", officer.role) for officer in found.officers),
        *(
            (f"owner {names.get(holding.owner)}", _share(holding, names, ownership.subject))
            for holding in ownership.holdings
        ),
    ]


def _gathered(stated: Iterable[tuple[str, str]]) -> dict[str, str]:
    values: dict[str, set[str]] = {}
    for fact, value in stated:
        if value:
            values.setdefault(fact, set()).add(value)
    return {fact: "; ".join(sorted(texts)) for fact, texts in values.items()}


def _share(holding: Holding, names: dict[str, str], subject: str | None) -> str:
    ends = dict.fromkeys(f"{float(end):g}" for end in (holding.min_pct, holding.max_pct) if end is not None)
    size = f"{'-'.join(ends)}% of " if ends else ""
    where = "" if holding.owned == subject else f" in {names.get(holding.owned)}"
    return f"{size}{holding.interest}{where}"
