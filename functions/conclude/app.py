from kyb.steps.start_up import preload

preload("kyb.steps.conclude")

from kyb.steps.conclude import conclude
from kyb.steps.telemetry import Event, lambda_handler
from kyb.storage.folder import is_investigation


@lambda_handler
def handler(event: Event) -> object:
    run_id = event["run_id"]
    if not is_investigation(run_id):
        return conclude(run_id)
    from kyb.steps.conclude_investigation import conclude_investigation

    return conclude_investigation(run_id)
