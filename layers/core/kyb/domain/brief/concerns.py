"""What code suggests for each open concern."""

from collections.abc import Iterator, Mapping

from kyb.domain.brief import hits
from kyb.domain.brief.hits import Weighed
from kyb.domain.customer.asking import wanted
from kyb.domain.customer.concerns import Concern
from kyb.domain.customer.details import CustomerDetails
from kyb.domain.customer.investigation import Suggestion
from kyb.domain.run.ownership import Ownership
from kyb.domain.run.policy import HIGH_RISKS
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.run.result import Result
from kyb.domain.run.screening import Hit

Results = Mapping[str, Result]
"""By run. A concern whose run is not among them is briefed by its message alone."""

_CANNOT_BE_TAKEN_ON = (Code.company_dissolved, Code.blocked_by_ownership, Code.true_match)


def suggestions_for(concern: Concern, customer: CustomerDetails, results: Results) -> Iterator[Suggestion]:
    result = results.get(concern.last_run_id)
    act, grounds = _weigh(concern, customer)
    finding = concern.finding
    is_in_doubt = finding is not None and finding.maybe_namesake
    missing: tuple[str, ...] = (concern.next_action,) if concern.next_action and act != "reject" else ()
    if act == "ask":
        missing = wanted([concern.kind], result.ownership if result else Ownership())
    general = Suggestion(
        concern=concern.id,
        code=concern.code,
        risk=concern.risk,
        message=concern.message,
        act=act,
        grounds=grounds,
        facts_for=_furthest_stage(concern),
        facts_against=("Nothing on the page ties it to this company but a name.",) if is_in_doubt else (),
        missing=missing,
        run_id=concern.last_run_id,
        finding_id=finding and finding.id,
        maybe_namesake=is_in_doubt,
    )
    own_hits = open_hits(concern, customer, results) if concern.kind.has(Trait.HIT) else []
    if any(customer.true_match_of(hit.id) for hit, _ in own_hits):
        yield general.model_copy(update={"act": "reject", "grounds": ("It was confirmed as a true match.",)})
        return
    if not own_hits:
        yield general
    for hit, found_in in own_hits:
        is_confirmed = hit.status == "confirmed" or concern.code == Code.sanctions_confirmed
        about_hit = {
            **hits.weigh(hit, found_in, is_confirmed=is_confirmed)._asdict(),
            "facts_for": hits.facts_for(hit),
            "facts_against": hits.facts_against(hit),
            "missing": hits.missing(hit),
            "run_id": found_in.run_id,
            "hit_id": hit.id,
        }
        yield general.model_copy(update=about_hit)


def open_hits(concern: Concern, customer: CustomerDetails, results: Results) -> list[tuple[Hit, Result]]:
    """Each as the last run that showed it has it."""
    runs = {seen.hit_id: results.get(seen.run_id) for seen in concern.hits if not customer.is_cleared(seen)}
    return [
        (hit, result)
        for hit_id, result in runs.items()
        if result
        for hit in result.screening.hits
        if hit.id == hit_id
    ]


def _weigh(concern: Concern, customer: CustomerDetails) -> Weighed:
    code, finding = concern.kind, concern.finding
    if code in _CANNOT_BE_TAKEN_ON:
        return Weighed("reject", (concern.message,))
    if code.has(Trait.THROUGH_OWNERS) and concern.hits:
        return Weighed("review", ("It stands or falls with the hits on the owners.",))
    if code == Code.company_ambiguous:
        return Weighed("choose", ("Nothing else can be checked until the company is known.",))
    if concern.retryable or code.has(Trait.PASSING):
        return Weighed("rerun", ("The check was cut short, and another may finish.",))
    if code.has(Trait.ASK_PROOF) and customer.people and customer.documents and not customer.verification:
        return Weighed(
            "verify", ("People are declared and a document is attached, but nobody has compared them.",)
        )
    if code.has(Trait.ASKS):
        return Weighed("ask", ("Only the customer can fill this gap.",))
    is_proven = finding and not finding.maybe_namesake and finding.stage in ("charged", "decided")
    if is_proven or concern.risk in HIGH_RISKS or code == Code.website_activity:
        return Weighed("escalate", (concern.message,))
    return Weighed("review", ("This is a matter of judgement.",))


def _furthest_stage(concern: Concern) -> tuple[str, ...]:
    finding = concern.finding
    if finding is None or concern.code != Code.adverse_finding:
        return ()
    when = f", dated {finding.date}" if finding.date else ""
    return (f"It reads as {finding.category.replace('_', ' ')} at the stage “{finding.stage}”{when}.",)
