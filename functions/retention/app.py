from kyb.customers.retention import daily_pass
from kyb.steps.telemetry import Event, lambda_handler
from kyb.storage.wipe import wipe

# What is left of the function's time lets the last erasure finish.
PASS_S = 600


@lambda_handler
def handler(event: Event) -> object:
    """Takes the customer whose erasure the API has just recorded, or nothing for the daily pass."""
    if customer_id := event.get("wipe"):
        wipe(customer_id)
        return None
    return {outcome: len(customer_ids) for outcome, customer_ids in daily_pass(PASS_S).items()}
