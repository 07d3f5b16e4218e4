"""Plans the next layer of the ownership walk from everything that is stored so far."""

from typing import Any

from kyb.domain.run.party import Party
from kyb.domain.value import Value
from kyb.ownership.visit import Visit
from kyb.ownership.walk import Walk, walk
from kyb.steps.context import Context
from kyb.storage.documents import DIRECT_OWNERS, IDENTITY, OFFICERS
from kyb.storage.folder import Document
from kyb.verification.reasons import STEP_FAILED


class Layer(Value):
    targets: tuple[Party, ...]


LAYER = Document("owner-layer", Layer)
"""Keyed by layer, from 1."""
VISIT = Document("owner-visit", Visit)
"""Keyed by layer and position."""


def trace(context: Context, layer: int) -> dict[str, Any]:
    targets = context.folder.once(
        LAYER, lambda: Layer(targets=stored_walk(context).pending), layer + 1
    ).targets
    return {
        "run_id": context.run_id,
        "layer": layer + 1,
        "pending": len(targets),
        "lookups": list(range(len(targets))),
    }


def stored_walk(context: Context) -> Walk:
    """Whatever an earlier step failed to store becomes a gap."""
    identity = context.folder.get(IDENTITY)
    company = identity.company if identity else None
    run, visits = context.run, context.folder.all(VISIT)
    if company is None:
        return walk(run.request, None, None, visits, None, run.verification)
    officers = stored.root if (stored := context.folder.get(OFFICERS)) else STEP_FAILED
    return walk(run.request, company, context.folder.get(DIRECT_OWNERS), visits, officers, run.verification)
