from kyb.steps.telemetry import Event, lambda_handler, logger
from kyb.storage import upgrade

# A little less than the schedule's period, so that one invocation follows another.
TURN_S = 280


@lambda_handler
def handler(_: Event) -> object:
    if upgrade.is_done():
        return {"done": True, "unreadable": []}
    from kyb.customers.upgrade import carry_on

    progress = carry_on(TURN_S)
    logger().info("Upgrade", phase=progress.phase, cursor=progress.cursor, unreadable=progress.unreadable)
    return {"done": progress.phase == "done", "unreadable": progress.unreadable}
