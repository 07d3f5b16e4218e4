from kyb.steps.start_up import preload

preload("kyb.steps.identify", "kyb.storage.belonging")

from kyb.steps.asking import AskingContext
from kyb.steps.identify import identify
from kyb.steps.telemetry import Event, lambda_handler
from kyb.storage import upgrade


@lambda_handler
def handler(event: Event) -> object:
    # Not in the step, which `kyb verify` also runs, with no stack.
    upgrade.require_done()
    return identify(AskingContext(event["run_id"]))
