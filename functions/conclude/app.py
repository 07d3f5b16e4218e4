from kyb.domain.customer.investigation import is_investigation
from kyb.steps.conclude import conclude
from kyb.steps.conclude_investigation import conclude_investigation
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> object:
    run_id = event["run_id"]
    return conclude_investigation(run_id) if is_investigation(run_id) else conclude(run_id)
