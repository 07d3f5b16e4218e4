import gc

from kyb.domain.book.passes import Tally
from kyb.monitoring.dispatch import Round, dispatch, gather
from kyb.monitoring.finish import finish
from kyb.monitoring.plan import plan
from kyb.monitoring.settle import Settling, settle
from kyb.monitoring.sweep import Shard, sweep
from kyb.steps.telemetry import Event, lambda_handler

# A look-up makes many small lists and no cycles. By default, collecting them takes a third of its time.
gc.set_threshold(50_000)


@lambda_handler
def handler(event: Event) -> object:
    """Takes the name of one step of a pass, and the state that the step before it left."""
    state = event["state"]
    match event["step"]:
        case "plan":
            return plan(state["pass_id"], state["kind"])
        case "sweep":
            return sweep(Shard.model_validate(state)).model_dump()
        case "gather":
            tallies = (Tally.model_validate(shard["tally"]) for shard in state["shards"])
            return gather(state["pass_id"], tallies).model_dump()
        case "dispatch":
            return dispatch(Round.model_validate(state)).model_dump()
        case "settle":
            return settle(Settling.model_validate(state)).model_dump()
        case "finish":
            return {"status": finish(state["pass_id"], lost_a_hit=state["lost_a_hit"]).status}
    raise ValueError(event["step"])
