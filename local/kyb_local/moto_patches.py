"""Every change to moto's engine. `tests/local/test_moto_patches.py` fails when one is no longer needed."""

import json
import logging
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import moto
from moto.stepfunctions.parser.asl.component.common.path import result_path
from moto.stepfunctions.parser.asl.component.common.retry.jitter_strategy_decl import JitterStrategyDecl
from moto.stepfunctions.parser.asl.component.eval_component import EvalComponent
from moto.stepfunctions.parser.asl.component.program.program import Program
from moto.stepfunctions.parser.asl.component.state.exec import execute_state
from moto.stepfunctions.parser.asl.component.state.exec.state_map.iteration import inline_iteration_component
from moto.stepfunctions.parser.asl.component.state.exec.state_task import lambda_eval_utils
from moto.stepfunctions.parser.asl.eval import states
from moto.stepfunctions.parser.asl.utils import json_path
from moto.stepfunctions.parser.utils import TMP_THREADS

from kyb.domain.value import digest
from kyb_local.intrinsics import ACCOUNT, REGION
from kyb_local.kept import kept
from kyb_local.late_import import leave_out

BATCH_TASKS = "moto.stepfunctions.parser.asl.component.state.exec.state_task.service.state_task_service_batch"


@dataclass(frozen=True)
class Host:
    """Stands in for moto's `AWSExecutionDetails`, which every state of an execution can reach."""

    invoke: Callable[[str, Any], Any]
    retry_scale: float
    account: str = ACCOUNT
    region: str = REGION
    role_arn: str = ""


@cache
def patch_engine() -> None:
    draw_wait = JitterStrategyDecl._eval_body

    def scaled_wait(jitter: JitterStrategyDecl, env: Any) -> None:
        draw_wait(jitter, env)
        env.stack[-1] *= env.aws_execution_details.retry_scale

    inline_map = inline_iteration_component.InlineIterationComponent
    run_map = inline_map._eval_body

    def with_no_idle_workers(component: Any, env: Any) -> None:
        given = env.stack[-1]
        given.max_concurrency = min(given.max_concurrency, len(given.input_items))
        run_map(component, env)

    run_in_thread = Program.eval

    def run(program: Program, env: Any) -> None:
        if program.timeout_seconds:
            run_in_thread(program, env)
        else:
            env.next_state_name = program.start_at.start_at_name
            EvalComponent.eval(program, env)

    # moto would run a function in Docker.
    patch.object(lambda_eval_utils, "execute_lambda_function_integration", _invoke).start()
    # moto really sleeps before a retry.
    patch.object(JitterStrategyDecl, "_eval_body", scaled_wait).start()
    # moto parses a path anew each time it is used.
    for module in (json_path, result_path):
        patch.object(module, "parse", cache(module.parse)).start()
    # moto starts as many threads as a Map may use, however few its items.
    patch.object(inline_map, "_eval_body", with_no_idle_workers).start()
    # moto gives each item and each branch one more thread, to watch a time limit that it does not have.
    patch.object(Program, "eval", run).start()
    # moto does the same for each state. A task's limit never passes here, since its function's comes first.
    patch.object(execute_state, "Thread", lambda target, daemon: SimpleNamespace(start=target)).start()
    # moto copies a state's input several times over, and pickle does that faster than `deepcopy`.
    patch.object(states, "copy", SimpleNamespace(deepcopy=lambda it: pickle.loads(pickle.dumps(it)))).start()
    # moto logs a failed task, though the state machine handles it, and a path that a Choice only tests for.
    logging.getLogger("moto").propagate = False
    logging.getLogger("moto").addHandler(logging.NullHandler())


@cache
def parse(machine: str, definition: str) -> Any:
    return kept(machine, digest(definition, moto.__version__), lambda: _parse(definition))


def _parse(definition: str) -> Any:
    # moto's Batch tasks would import its model of EC2, which takes longer than a whole run.
    leave_out(BATCH_TASKS)
    from moto.stepfunctions.parser.asl.parse.asl_parser import AmazonStateLanguageParser

    return AmazonStateLanguageParser.parse(definition)[0]


def release_memory() -> None:
    """moto keeps every thread that it ever made."""
    TMP_THREADS.clear()


def _invoke(env: Any, parameters: dict[str, Any], **_: Any) -> None:
    try:
        reply = env.aws_execution_details.invoke(
            parameters["FunctionName"], json.loads(parameters["Payload"])
        )
    except Exception as error:
        failure = {"errorType": type(error).__name__, "errorMessage": str(error)}
        raise lambda_eval_utils.LambdaFunctionErrorException("Unhandled", json.dumps(failure)) from None
    env.stack.append({"Payload": reply, "StatusCode": 200})
