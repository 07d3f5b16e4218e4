"""The state machine's executions. Each is named after its run, so a run cannot be started twice."""

import contextlib
import json

from kyb.storage import aws


def start(run_id: str) -> None:
    client = aws.step_functions()
    with contextlib.suppress(client.exceptions.ExecutionAlreadyExists):
        client.start_execution(
            stateMachineArn=aws.resource("KYB_STATE_MACHINE_ARN"),
            name=run_id,
            input=json.dumps({"run_id": run_id}),
        )


def is_running(run_id: str) -> bool:
    client = aws.step_functions()
    executions = aws.resource("KYB_STATE_MACHINE_ARN").replace(":stateMachine:", ":execution:")
    try:
        return client.describe_execution(executionArn=f"{executions}:{run_id}")["status"] == "RUNNING"
    except client.exceptions.ExecutionDoesNotExist:
        return False
