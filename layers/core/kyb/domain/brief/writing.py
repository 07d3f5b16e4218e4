"""The brief that code writes. It costs nothing, and a model's brief is laid over it."""

from collections.abc import Sequence

from kyb.domain.brief.checks import SETTLING, objection
from kyb.domain.brief.concerns import Results, suggestions_for
from kyb.domain.customer.concerns import Concern
from kyb.domain.customer.investigation import Investigation, Statement, Suggestion
from kyb.domain.customer.state import Customer
from kyb.domain.run.policy import Verdict
from kyb.domain.run.reasons import Code, Trait
from kyb.domain.value import now

MAX_SUGGESTIONS = 100
MAX_MEMO_CHARS = 3_500
"""It must fit a decision's reason, with room for a person's own words."""
UNVERIFIED = (Code.ungrounded_finding, Code.low_confidence_finding)
"""Their messages repeat what a model made up, so nothing may quote them."""

_OPENINGS: dict[Verdict | None, str] = {
    "approve": "{} can be accepted.",
    "reject": "{} cannot be accepted.",
    "escalate": "{} needs an approver's decision.",
    None: "{} has concerns that are still to be settled.",
}


def write_brief(customer: Customer, results: Results, by_model: Sequence[Suggestion] = ()) -> Investigation:
    """Each of the model's suggestions takes the place of code's, for as long as code's checks allow it."""
    own = [it for concern in customer.unresolved for it in suggestions_for(concern, customer, results)]
    offered = {suggestion.matter: suggestion for suggestion in by_model}
    suggestions = [
        theirs if (theirs := offered.get(ours.matter)) and not objection(ours, theirs.act) else ours
        for ours in own
    ]
    decision = _decision(customer, suggestions)
    quotable = [it for it in customer.unresolved if it.code not in UNVERIFIED]
    return Investigation(
        customer_id=customer.customer_id,
        case_id=customer.open_case_id,
        run_id=str(customer.latest_run_id),
        created_at=now(),
        statements=tuple(map(_statement, quotable[:MAX_SUGGESTIONS])),
        suggestions=tuple(suggestions[:MAX_SUGGESTIONS]),
        decision=decision,
        memo=_memo(customer, suggestions, decision),
    )


def with_model(brief: Investigation, by_model: Investigation) -> Investigation:
    """`brief` is of the case as it stands now. The model's memo is kept only if that is the case it saw."""
    fields = {"suggestions", "decision", "case_id", "run_id"}
    if by_model.suggestions != brief.suggestions or by_model.memo_by == "code":
        fields |= {"memo", "memo_by"}
    statements = (*brief.statements, *(it for it in by_model.statements if it.by == "model"))
    return by_model.model_copy(
        update={name: getattr(brief, name) for name in fields} | {"statements": statements}
    )


def _decision(customer: Customer, suggestions: Sequence[Suggestion]) -> Verdict | None:
    # What rests on the owners' hits falls by itself when they are cleared.
    dependent = {it.id for it in customer.unresolved if it.kind.has(Trait.THROUGH_OWNERS) and it.hits}
    acts = {it.act for it in suggestions if it.act != "review" or it.concern not in dependent}
    if customer.open_case is None:
        return None
    if "reject" in acts or customer.true_matches:
        return "reject"
    if acts & {"confirm", "escalate"}:
        return None if customer.is_escalated else "escalate"
    is_settled = acts <= set(SETTLING) and ("clear" in acts or not dependent)
    return "approve" if is_settled else None


def _statement(concern: Concern) -> Statement:
    source = f"/v1/runs/{concern.last_run_id}"
    if concern.finding and concern.source_url:
        # Its message is kyb's, around the page's own words.
        quote = concern.message.partition("“")[2].rpartition("”")[0].removesuffix("…")
        return Statement(quote=quote, source=concern.source_url, concern=concern.id)
    return Statement(quote=concern.message, source=source, concern=concern.id)


def _memo(customer: Customer, suggestions: Sequence[Suggestion], decision: Verdict | None) -> str:
    case = customer.open_case
    if case is None:
        return f"{customer.subject.title} has no open case."
    lines = [
        _OPENINGS["escalate" if customer.is_escalated and not decision else decision].format(
            customer.subject.title
        )
    ]
    for it in suggestions:
        grounds = it.grounds if it.hit_id and it.act != "review" else ()
        lines.append(" ".join((it.message, *grounds)))
    lines += (
        f"Settled by {it.ending.by_name or it.ending.by}: {it.message} {it.ending.reason or ''}".strip()
        for it in case.concerns
        if it.state == "settled" and it.ending
    )
    memo = "\n".join(dict.fromkeys(lines))
    return memo if len(memo) <= MAX_MEMO_CHARS else f"{memo[:MAX_MEMO_CHARS]}…"
