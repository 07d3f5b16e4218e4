from kyb.steps.telemetry import Event, lambda_handler
from kyb.steps.tool_call import tool_call


@lambda_handler
def handler(event: Event) -> None:
    tool_call(event["run_id"], event["turn"], event["position"])
