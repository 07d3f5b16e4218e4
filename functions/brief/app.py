from kyb.customers.investigate import brief_new_case
from kyb.steps.telemetry import Event, lambda_handler


@lambda_handler
def handler(event: Event) -> None:
    brief_new_case(event["detail"]["customer_id"], event["detail"]["case_id"])
