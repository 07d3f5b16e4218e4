"""Keeps the demo's invented companies apart from real ones, although they share a state folder.

The stack that takes a request decides which it is, so no caller's data can turn monitoring off.
"""

import os

from kyb.domain.errors import Conflict
from kyb.domain.run.request import DEMO_MARK, Request, World

DEMO_STACK = "KYB_IS_DEMO"
"""Set for the functions of the demo's own stack. No template has it."""


def own_world() -> World:
    return "demo" if DEMO_STACK in os.environ else "real"


def in_own_world(request: Request) -> Request:
    if request.world == own_world():
        return request
    return request.model_copy(update={"metadata": request.metadata | {DEMO_MARK: own_world() == "demo"}})


def require_own_world(world: World) -> None:
    """The demo's invented list would pass for a delisting, and no register knows an invented company."""
    if world == own_world():
        return
    if world == "demo":
        raise Conflict(
            "This run is about an invented company. Continue it with --demo, as in `kyb serve --demo`."
        )
    raise Conflict("This run is not from the demo. Continue it without --demo.")
