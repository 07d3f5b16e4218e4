from kyb.steps.telemetry import Event, lambda_handler
from kyb.storage.policies import current_policy


@lambda_handler
def handler(event: Event) -> None:
    if current_policy().analyst.brief_new_cases:
        from kyb.customers.investigate import brief_new_case

        brief_new_case(event["detail"]["customer_id"], event["detail"]["case_id"])
