"""Whether an installation works. Each check that fails says what to do."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from kyb.api.client import Client
from kyb.domain.book.passes import Monitoring
from kyb.domain.errors import KybError
from kyb.domain.sources import Probe, SourceState
from kyb.domain.value import Value, now
from kyb.steps.telemetry import StepFailed

PASS_MISSED_AFTER = timedelta(hours=36)
_DEAD_LETTERS = {
    "IntakeDeadLetters": "Mend each bad request at its sender, and redrive the others.",
    "UpkeepDeadLetters": "Read the functions' log for the cause, and then purge the queue.",
    "WebhookDeadLetters": "Mend the receiver, and redrive the queue (locally, `kyb webhooks resend`).",
}


class Diagnosis(Value):
    check: str
    ok: bool
    detail: str


@dataclass(frozen=True)
class Installation:
    client: Client
    stack: str | None
    invoke: Callable[[str, dict[str, Any]], Any]
    """Takes a function's logical id. A model can take longer to answer than the API may."""
    queue_lengths: Callable[[], Mapping[str, int]]
    """By logical id."""

    def command(self, words: str) -> str:
        return f"`kyb {words} --stack {self.stack}`" if self.stack else f"`kyb {words}`"


def examine(installation: Installation) -> Iterator[Diagnosis]:
    """A check that cannot be made fails, and stops none of the others."""
    for name, check in _CHECKS.items():
        try:
            yield from check(installation)
        except (KybError, StepFailed) as error:
            yield Diagnosis(check=name, ok=False, detail=str(error))


def _settings(installation: Installation) -> Iterator[Diagnosis]:
    installation.client.get("/v1/conditions")
    yield Diagnosis(
        check="settings", ok=True, detail="The settings, the policy and the countries' lists load."
    )


def _sources(installation: Installation) -> Iterator[Diagnosis]:
    states = installation.client.probe_sources(stack=installation.stack)
    for state in states:
        if state.probe:
            advice = "" if state.probe.ok else f" {_source_advice(state, installation)}"
            yield Diagnosis(check=state.source, ok=state.probe.ok, detail=state.probe.detail + advice)
    if keyless := [it.source for it in states if it.kind == "source" and it.needs_key and not it.on]:
        more = installation.command("sources")
        detail = f"These need a key and are off: {', '.join(keyless)}. {more} says more."
        yield Diagnosis(check="keys", ok=True, detail=detail)


def _source_advice(state: SourceState, installation: Installation) -> str:
    key = "its key and " if state.needs_key else ""
    return f"Check {key}its address, or turn it off; {installation.command('sources')} shows how."


def _lists(installation: Installation) -> Iterator[Diagnosis]:
    lists = [it for it in installation.client.sources(installation.stack) if it.kind == "list" and it.on]
    if not lists:
        detail = (
            f"No sanctions list is on, so nobody is screened. {installation.command('sources')} shows how."
        )
        yield Diagnosis(check="lists", ok=False, detail=detail)
    for state in lists:
        sentences = [f"{state.why[:1].upper()}{state.why[1:]}."]
        if state.failing and state.last_error:
            sentences.append(f"Its last refresh failed: {state.last_error.detail}")
        if state.turn_on:
            sentences.append(f"To mend it: {state.turn_on}")
        yield Diagnosis(
            check=state.source, ok=not (state.turn_on or state.failing), detail=" ".join(sentences)
        )


def _model(installation: Installation) -> Iterator[Diagnosis]:
    probe = Probe.model_validate(installation.invoke("ModelTurnFunction", {"probe": True}))
    advice = "" if probe.ok else " Check the model's name, address and key, as docs/models.md describes."
    yield Diagnosis(check="model", ok=probe.ok, detail=probe.detail + advice)


def _webhook(installation: Installation) -> Iterator[Diagnosis]:
    probe = Probe.model_validate(installation.invoke("WebhookFunction", {"probe": True}))
    yield Diagnosis(check="webhook", ok=probe.ok, detail=probe.detail)


def _last_pass(installation: Installation) -> Iterator[Diagnosis]:
    client = installation.client
    last = Monitoring.model_validate(client.get("/v1/monitoring")).last_pass
    is_recent = last is not None and now() - last.started_at <= PASS_MISSED_AFTER
    lists = (it.source for it in client.sources(installation.stack) if it.kind == "list" and it.on)
    unscreened = [name for name in lists if last and name not in last.versions]
    if last and is_recent and not unscreened:
        ok, detail = True, f"The book was last screened on {last.started_at:%Y-%m-%d at %H:%M} UTC."
    elif not any(client.customers(limit=1)):
        ok, detail = True, "There is no customer to watch yet."
    elif is_recent:
        lacked = f"The last pass did not screen the book against {', '.join(unscreened)}."
        ok, detail = False, f"{lacked} Run {installation.command('monitor')}."
    else:
        since = f"since {last.started_at.date()}" if last else "yet"
        ok, detail = False, f"No pass has finished {since}. Run {installation.command('monitor')}, and daily."
    yield Diagnosis(check="last_pass", ok=ok, detail=detail)


def _dead_letters(installation: Installation) -> Iterator[Diagnosis]:
    lengths = installation.queue_lengths()
    faults = [
        f"{name} holds {lengths[name]}. {fix}" for name, fix in _DEAD_LETTERS.items() if lengths.get(name)
    ]
    yield Diagnosis(check="dead_letters", ok=not faults, detail=" ".join(faults) or "No event was given up.")


_CHECKS: dict[str, Callable[[Installation], Iterator[Diagnosis]]] = {
    "settings": _settings,
    "sources": _sources,
    "lists": _lists,
    "model": _model,
    "webhook": _webhook,
    "last_pass": _last_pass,
    "dead_letters": _dead_letters,
}
