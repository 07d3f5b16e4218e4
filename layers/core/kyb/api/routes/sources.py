"""What the stack can consult, and whether that works."""

import json
import os
from typing import Annotated

from aws_lambda_powertools.event_handler.openapi.params import Query
from pydantic import Field

from kyb.api.routing import Area, Caller
from kyb.customers.conditions import Conditions, current_conditions
from kyb.domain.errors import BadInput, KybError
from kyb.domain.sources import Probe, SourceState
from kyb.domain.value import Value
from kyb.settings import load_settings
from kyb.storage import aws

routes = Area()


class SourcesQuery(Value):
    stack: str | None = Field(None, max_length=128)
    """Words the remedies for a deployed stack of this name. A deployed stack takes its own."""


class NewProbe(SourcesQuery):
    source: str | None = Field(None, max_length=64)
    """Without it, every source that is on is called."""


@routes.get("/v1/sources")
def list_sources(query: Annotated[SourcesQuery, Query()]) -> list[SourceState]:
    """Each source and sanctions list: on or off, why, its remedy, its last success and its last error."""
    return _states(query.stack)


@routes.post("/v1/sources/probes")
def probe_sources(actor: Caller, sent: NewProbe) -> list[SourceState]:
    """Calls each source that is on, from the stack and with its keys. Each gains a `probe`."""
    actor.require("analyst")
    names = [state.source for state in _states(sent.stack) if state.on and state.kind == "source"]
    if sent.source and sent.source not in names:
        raise BadInput(f"source: only a source that is on can be probed ({', '.join(names) or 'none is'}).")
    probes = _probe([sent.source] if sent.source else names)
    return [state.model_copy(update={"probe": probes.get(state.source)}) for state in _states(sent.stack)]


@routes.get("/v1/conditions")
def get_conditions() -> Conditions:
    """A digest of all that decides a verdict here. Do not reuse a verdict once it has changed."""
    return current_conditions()


def _states(stack: str | None) -> list[SourceState]:
    # Imported here, since no other route needs the providers or the matcher.
    from kyb.screening.availability import list_states
    from kyb.sources.availability import source_states
    from kyb.sources.remedies import Remedies
    from kyb.storage.keys import sources_with_keys
    from kyb.storage.lists import BucketStore

    settings, remedies = load_settings(), Remedies(stack or _deployed_as())
    return [
        *source_states(settings, sources_with_keys(), remedies),
        *list_states(settings, BucketStore(), remedies),
    ]


def _deployed_as() -> str | None:
    is_on_lambda = "AWS_LAMBDA_FUNCTION_NAME" in os.environ
    return aws.resource("KYB_STACK_NAME") if is_on_lambda else None


def _probe(names: list[str]) -> dict[str, Probe]:
    """By a function of its own, since the API may read no key."""
    event = json.dumps({"sources": names})
    reply = aws.functions().invoke(FunctionName=aws.resource("KYB_PROBE_FUNCTION"), Payload=event)
    if "FunctionError" in reply:
        raise KybError("The probe failed before it had an answer. The functions' log has the cause.")
    return {name: Probe.model_validate(found) for name, found in json.load(reply["Payload"]).items()}
