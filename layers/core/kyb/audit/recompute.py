"""Derives a run's hard facts again from its raw replies, with today's code and as of the run's date."""

from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from kyb.audit.verify import Contents
from kyb.domain.answer import Missing
from kyb.domain.changes import changes_between
from kyb.domain.logs import ProviderCall
from kyb.domain.ownership import Ownership
from kyb.domain.party import OwnerAnswers
from kyb.domain.run import Facts, Run, Setup
from kyb.domain.screening import Screening
from kyb.domain.value import Value
from kyb.ownership.walk import Visit, look_up, walk
from kyb.screening.screen import screen
from kyb.settings import Settings
from kyb.sources.opensanctions import OPENSANCTIONS
from kyb.sources.routing import Registries
from kyb.sources.source import Question, Reply, Source, interpret
from kyb.storage.lists import FolderStore
from kyb.verification.facts import Lookups, derive_facts
from kyb.verification.identify import identify
from kyb.verification.reasons import STEP_FAILED
from kyb.verification.tax import ask_bank_account

T = TypeVar("T")


class Disagreement(Value):
    fact: str
    recorded: str | None
    today: str | None


class Recomputed(Value):
    disagreements: tuple[Disagreement, ...]
    unanswered: tuple[str, ...]
    """Questions that have no stored reply. Each counts as an outage."""


class _Replay:
    """Answers each question with the last reply that the run got to it."""

    def __init__(self, calls: Iterable[ProviderCall], asked_at: datetime) -> None:
        self.asked_at = asked_at
        self.unanswered: list[str] = []
        self._calls = {call.fingerprint: call for call in calls}

    def ask(self, source: Source, question: Question, read: Callable[[Reply], T]) -> T | Missing:
        if call := self._calls.get(source.fingerprint(question)):
            return interpret(source, call, read)
        self.unanswered.append(f"{source.name}: {question}")
        detail = f"The bundle holds no reply from {source.title} to this question."
        return Missing(status="unavailable", source=source.name, detail=detail, retryable=True)


def recompute(contents: Contents) -> Recomputed:
    """Verdicts are compared, and their wording is not."""
    result, run, setup = contents.result, contents.record.run, contents.record.setup
    if setup is None:
        return Recomputed(disagreements=(), unanswered=("every one: the run never started",))
    replay = _Replay(contents.calls.provider_calls, run.created_at)
    facts = _facts(run, setup, replay, result.screening)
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
        unanswered=tuple(dict.fromkeys(replay.unanswered)),
    )


def _facts(run: Run, setup: Setup, replay: _Replay, screening: Screening) -> Facts:
    settings = Settings().model_copy(update={"opencorporates_max_results": setup.opencorporates_max_results})
    lookups = _lookups(run, Registries(replay, setup.sources, settings))
    # A bundle holds no whole list, so its hits stand. Only whether OpenSanctions answered is read again.
    asker = replay if OPENSANCTIONS.name in setup.sources else None
    screened = screen(lookups.parties, FolderStore(Path()), (), asker)
    return derive_facts(
        lookups, screened.model_copy(update={"screening": screening}), setup.owner_threshold_pct
    )


def _lookups(run: Run, registries: Registries) -> Lookups:
    request, identity = run.request, identify(run, registries)
    company = identity.company
    direct = OwnerAnswers(answers=tuple(registries.owners(company))) if company else None
    officers = registries.officers(company) if company else STEP_FAILED
    visits: list[Visit] = []
    while (walked := walk(request, company, direct, visits, officers)).pending and company:
        visits += (look_up(target, registries) for target in walked.pending)
    return Lookups(
        request=request,
        identity=identity,
        walk=walked,
        officers=officers,
        vat=registries.vat_status(request.vat) if request.vat else STEP_FAILED,
        bank_account=ask_bank_account(request, company, registries) if request.iban else STEP_FAILED,
    )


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
