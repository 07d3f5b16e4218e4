"""A person starts a pass, or releases the cases that are held."""

import uuid
from typing import Any

from kyb.domain.actor import Actor
from kyb.domain.book.passes import Order, PassKind
from kyb.domain.value import now
from kyb.storage import executions, passes, upgrade


def start_pass(actor: Actor, kind: PassKind, **details: Any) -> str:
    """Reading every register spends quota, and a release settles many cases, so both take an approver."""
    actor.require("approver" if kind in ("recheck", "release") else "analyst")
    upgrade.require_done()
    pass_id = f"m-{uuid.uuid4().hex[:20]}"
    passes.file_of(pass_id).put(passes.ORDER, Order(kind=kind, started_at=now(), actor=actor, **details))
    executions.start_pass(pass_id, kind)
    return pass_id
