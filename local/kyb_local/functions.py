"""Lambda: a function's real handler, called with the environment that the template gives it."""

import importlib.util
import json
import os
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from kyb.steps.start_up import with_room
from kyb_local.calls import Call
from kyb_local.interception import Scope, in_thread
from kyb_local.intrinsics import name_in
from kyb_local.template import Function
from kyb_local.transform import NO_ACCOUNT

MAX_PAYLOAD_BYTES = 6 * 1024 * 1024

RUNTIME_VARIABLES = NO_ACCOUNT | {
    # Standard output belongs to the command, and a changed key counts at once.
    "POWERTOOLS_LOG_LEVEL": "CRITICAL",
    "POWERTOOLS_METRICS_DISABLED": "true",
    "POWERTOOLS_PARAMETERS_MAX_AGE": "0",
}

# Handlers import the same modules, and imports that race can see one half made.
_importing = threading.Lock()


class ResponseSizeTooLarge(Exception):
    pass


class TimedOut(Exception):
    pass


# As Lambda names it, and a state machine's `Retry` matches it.
TimedOut.__name__ = "Sandbox.Timedout"


@dataclass(frozen=True)
class _LambdaContext:
    function_name: str
    invoked_function_arn: str
    memory_limit_in_mb: int
    deadline: float
    aws_request_id: str = field(default_factory=lambda: str(uuid.uuid4()))

    def get_remaining_time_in_millis(self) -> int:
        return int((self.deadline - time.monotonic()) * 1000)


def host_variables(environ: Mapping[str, str]) -> dict[str, str]:
    """What a function keeps of this machine's environment: proxies and certificates, say."""
    ours = ("ANTHROPIC_", "AWS_", "KYB_", "OPENAI_", "POWERTOOLS_")
    return {name: value for name, value in environ.items() if not name.startswith(ours)}


class Functions:
    def __init__(self, serve: Callable[[Call], Any]) -> None:
        """`serve` answers the calls that a function makes to AWS."""
        self._serve = serve
        self._by_name: dict[str, Function] = {}
        self._environ: dict[str, str] = {}

    def deploy(self, functions: dict[str, Function], lent: dict[str, str]) -> None:
        """`lent` joins their environment, and never this process's."""
        self._by_name = functions | {name_in(function.arn): function for function in functions.values()}
        self._environ = host_variables(os.environ) | RUNTIME_VARIABLES | lent

    def named(self, name: str) -> Function:
        """By its folder, its logical id or its ARN."""
        return self._by_name[name_in(name)]

    def all_variables(self) -> dict[str, str]:
        functions = self._by_name.values()
        return {name: value for function in functions for name, value in function.variables.items()}

    def run(self, name: str, event: Any) -> Any:
        return _run(self.named(name), event, self._environ, self._serve)


def _run(function: Function, event: Any, environ: dict[str, str], serve: Callable[[Call], Any]) -> Any:
    """A thread cannot be killed, so a handler that overruns is abandoned, and its later calls to AWS fail."""
    overrun = TimedOut(f"{function.name} timed out after {function.timeout_s} seconds")
    abandoned = threading.Event()

    def serve_in_time(call: Call) -> Any:
        if abandoned.is_set():
            raise overrun
        return serve(call)

    scope = Scope(function.name, environ | dict(function.variables), serve_in_time)
    with in_thread(scope), _importing:
        handler = _handler(function.code)
    context = _LambdaContext(
        function.name, function.arn, function.memory_mb, time.monotonic() + function.timeout_s
    )
    outcome: Future[str] = Future()

    def handle() -> None:
        try:
            with in_thread(scope):
                outcome.set_result(json.dumps(handler(json.loads(json.dumps(event)), context)))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=with_room, args=[handle], daemon=True)
    thread.start()
    thread.join(function.timeout_s)
    if not outcome.done():
        abandoned.set()
        raise overrun
    reply = outcome.result()
    if len(reply) > MAX_PAYLOAD_BYTES:
        raise ResponseSizeTooLarge(f"{function.name} answered with {len(reply)} bytes")
    return json.loads(reply)


@cache
def _handler(code: Path) -> Any:
    spec = importlib.util.spec_from_file_location(f"functions.{code.parent.name}.app", code)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    with_room(partial(spec.loader.exec_module, module))
    return module.handler
