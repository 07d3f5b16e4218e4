"""Derives a run's hard facts again from its raw replies, with today's code and as of the run's date."""

from collections.abc import Sequence

from kyb.audit.replay import Replay
from kyb.audit.verify_run import CheckedRun, Contents
from kyb.domain.customer.review import clearance_basis
from kyb.domain.run.changes import changes_between
from kyb.domain.run.ownership import Ownership
from kyb.domain.run.result import Facts
from kyb.domain.run.screening import Screening
from kyb.domain.value import Value
from kyb.screening.remote import BACKGROUND_SOURCES, questions, with_matches
from kyb.steps.check import check
from kyb.steps.identify import identify
from kyb.steps.lookup import lookup
from kyb.steps.match import ask_matcher
from kyb.steps.screen import stored_lookups
from kyb.steps.trace import trace
from kyb.verification.facts import derive_facts, with_clearances


class Disagreement(Value):
    fact: str
    recorded: str | None
    today: str | None


class Recomputed(Value):
    disagreements: tuple[Disagreement, ...]
    unanswered: tuple[str, ...]
    """Questions that have no stored reply. Each counts as an outage."""


def recompute_all(runs: Sequence[CheckedRun]) -> Recomputed:
    """Where there are several runs, each line starts with its run's id."""
    disagreements: list[Disagreement] = []
    unanswered: list[str] = []
    for run in runs:
        found, where = recompute(run.read()), f"{run.run_id}: " if len(runs) > 1 else ""
        disagreements += (each.model_copy(update={"fact": where + each.fact}) for each in found.disagreements)
        unanswered += (where + question for question in found.unanswered)
    return Recomputed(disagreements=tuple(disagreements), unanswered=tuple(unanswered))


def recompute(contents: Contents) -> Recomputed:
    """Verdicts are compared, and their wording is not."""
    result, run, setup = contents.result, contents.record.run, contents.record.setup
    if setup is None:
        return Recomputed(disagreements=(), unanswered=("every one: the run never started",))
    replay = Replay(run, setup, contents.calls.provider_calls)
    facts = _facts(replay, result.screening)
    today = result.model_copy(update={name: value for name, value in facts if name != "reasons"})
    old, new = _verdicts(result.ownership), _verdicts(facts.ownership)
    recorded_codes = {reason.code for reason in result.assessment.reasons}
    compared = [
        *((change.fact, change.before, change.after) for change in changes_between(result, today)),
        ("candidates", *(", ".join(it.number or it.name for it in r.candidates) for r in (result, today))),
        *((fact, old.get(fact), new.get(fact)) for fact in old | new),
        *((f"reason {it.code}", None, it.message) for it in facts.reasons if it.code not in recorded_codes),
    ]
    return Recomputed(
        disagreements=tuple(
            Disagreement(fact=fact, recorded=recorded or None, today=derived or None)
            for fact, recorded, derived in compared
            if recorded != derived
        ),
        unanswered=tuple(dict.fromkeys(replay.gateway.unanswered)),
    )


def _facts(replay: Replay, screening: Screening) -> Facts:
    """The steps themselves, in the state machine's order."""
    for capability in identify(replay)["capabilities"]:
        check(replay, capability)
    traced = trace(replay, 0)
    while traced["pending"]:
        for position in traced["lookups"]:
            lookup(replay, traced["layer"], position)
        traced = trace(replay, traced["layer"])
    lookups = stored_lookups(replay)
    asked = questions(lookups.cast, replay.setup)
    answers = [ask_matcher(question, replay.gateway) for question in asked]
    screened = with_matches(Screening(), asked, answers)
    # A bundle holds no whole list, so the sanctions hits stand. PEPs and bans are found again in the replies.
    hits = (
        *(hit for hit in screening.hits if hit.list not in BACKGROUND_SOURCES),
        *(hit for hit in screened.screening.hits if hit.list in BACKGROUND_SOURCES),
    )
    screened = screened.model_copy(update={"screening": screening.model_copy(update={"hits": hits})})
    cleared = {clearance_basis(hit) for hit in screening.hits if hit.status == "cleared"}
    return derive_facts(lookups, with_clearances(screened, cleared), replay.setup.owner_threshold_pct)


def _verdicts(ownership: Ownership) -> dict[str, str]:
    names = ownership.names()
    stated = [
        *((f"blocked by ownership ({regime})", verdict) for regime, verdict in ownership.blocked.items()),
        *(
            (f"beneficial owner {names.get(owner.party)} ({regime})", owner.verdict)
            for regime, owners in ownership.beneficial_owners.items()
            for owner in owners
        ),
        *(
            (f"effective share of {names.get(party)}", f"{least:g}-{most:g}%")
            for party, (least, most) in ownership.effective_pct.items()
        ),
        *((f"gap at {names.get(gap.party)}", gap.cause) for gap in ownership.gaps),
    ]
    # Namesakes share a fact.
    values: dict[str, list[str]] = {}
    for fact, value in stated:
        values.setdefault(fact, []).append(value)
    return {fact: "; ".join(sorted(texts)) for fact, texts in values.items()}
