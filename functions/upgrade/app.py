import time

from kyb.customers import recount
from kyb.customers.upgrade import carry_on
from kyb.steps.telemetry import Event, lambda_handler, logger
from kyb.storage import upgrade

# A little less than the schedule's period, so that one invocation follows another.
TURN_S = 280


@lambda_handler
def handler(_: Event) -> object:
    if upgrade.is_done():
        return {"done": recount.carry_on(TURN_S), "unreadable": []}
    ends_at = time.monotonic() + TURN_S
    progress = carry_on(TURN_S)
    logger().info("Upgrade", phase=progress.phase, cursor=progress.cursor, unreadable=progress.unreadable)
    is_done = progress.phase == "done" and recount.carry_on(ends_at - time.monotonic())
    return {"done": is_done, "unreadable": progress.unreadable}
