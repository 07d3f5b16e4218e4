"""What differs between two results for the same customer."""

from kyb.domain.ownership import Holding
from kyb.domain.run import Change, Result


def changes_between(before: Result, after: Result) -> tuple[Change, ...]:
    old, new = _facts(before), _facts(after)
    return tuple(
        Change(fact=fact, before=old.get(fact), after=new.get(fact))
        for fact in old | new
        if old.get(fact) != new.get(fact)
    )


def _facts(result: Result) -> dict[str, str]:
    names = {party.id: party.name for party in result.ownership.parties}
    company = result.company.model_dump() if result.company else {}
    stated = [
        ("outcome", result.assessment.outcome),
        *((field, company.get(field)) for field in ("name", "number", "status", "address")),
        *((f"{check.check} check", check.status) for check in result.report.checks),
        *((f"officer {officer.name}", officer.role) for officer in result.officers),
        *((f"owner {names.get(it.owner)}", _share(it, names, result)) for it in result.ownership.holdings),
        *(
            (f"hit on {hit.party_name} ({hit.list} {hit.entry_id})", hit.status)
            for hit in result.screening.hits
        ),
        *((f"adverse source {it.source_url}", "cited") for it in result.research.evidence if it.adverse),
    ]
    values: dict[str, set[str]] = {}
    for fact, value in stated:
        if value:
            values.setdefault(fact, set()).add(value)
    return {fact: "; ".join(sorted(texts)) for fact, texts in values.items()}


def _share(holding: Holding, names: dict[str, str], result: Result) -> str:
    ends = dict.fromkeys(f"{float(end):g}" for end in (holding.min_pct, holding.max_pct) if end is not None)
    size = f"{'-'.join(ends)}% of " if ends else ""
    where = "" if holding.owned == result.ownership.subject else f" in {names.get(holding.owned)}"
    return f"{size}{holding.interest}{where}"
