"""Opens the API of the local stack, of the local stack in the demo world, or of a deployed stack."""

import os
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kyb.api.client import Client
from kyb.domain.errors import BadInput, BadSetting, Conflict, KybError
from kyb.domain.run.country_risk import load_country_lists
from kyb.domain.run.policy import load_policy
from kyb.domain.webhooks import signing_keys
from kyb.settings import HOW_TO_SET_A_MODEL, Settings, given_keys, load_settings
from kyb_cli.home import home
from kyb_cli.output import warn

if TYPE_CHECKING:
    from kyb_local.calls import Call
    from kyb_local.demo import World
    from kyb_local.stack import LocalStack

# How long the console's start waits for sanctions lists.
LIST_PATIENCE_S = 5
LIST_ROUND_S = 600
MONITOR = "MonitorStateMachine"
WEBHOOK_QUEUE, WEBHOOK_DEAD_LETTERS = "WebhookQueue", "WebhookDeadLetters"


@contextmanager
def connect(stack: str | None, *, starts_runs: bool = False) -> Iterator[Client]:
    """`stack` names a deployed stack. With `starts_runs`, the local one first refreshes its lists."""
    if stack is not None:
        from kyb_cli.deployed import open_api

        with open_api(stack) as api:
            yield Client(api)
        return
    if starts_runs:
        _fetch_lists(check_settings())
    with open_local(os.environ) as local:
        yield Client(local.api)


def _fetch_lists(settings: Settings) -> None:
    from kyb_cli import lists

    lists.fetch_missing(home() / "lists", settings)


def check_settings() -> Settings:
    """Refuses now a file that would otherwise fail every run."""
    settings = load_settings()
    load_policy(settings.policy)
    load_country_lists(settings.country_risk)
    return settings


@contextmanager
def connect_demo(*, serving: bool = False) -> Iterator[Client]:
    with open_demo() as (local, _):
        if serving:
            # The schedules would look for real customers in the demo's world, and so would a pass.
            local.keep_time(schedules=False)
            local.around = _refuse_passes
        yield Client(local.api)


@contextmanager
def open_demo(*, model: bool = False) -> Iterator[tuple["LocalStack", Callable[["World"], None]]]:
    """Its runs are stored with all others. Its invented sanctions list never meets the real ones.

    It comes with a function that serves another world, and loads that world's list.
    """
    from kyb_cli import lists
    from kyb_local.demo import DEMO_WORLD, serve

    with serve(DEMO_WORLD) as providers, tempfile.TemporaryDirectory(prefix="kyb-demo-") as folder:
        left_out = () if model else ("OPENAI_", "KYB_MODEL_PROVIDER")
        own = {name: value for name, value in os.environ.items() if not name.startswith(left_out)}
        environ = own | providers.environment
        settings = load_settings(environ)
        load_policy(settings.policy)
        if model and not settings.has_model(given_keys(environ)):
            raise BadSetting(f"--model needs a model: {HOW_TO_SET_A_MODEL}.")

        def publish(world: "World") -> None:
            providers.world = world
            for why in lists.update(Path(folder), settings.lists, settings).values():
                raise KybError(f"The demo could not reach its own server on 127.0.0.1: {why}.")

        publish(DEMO_WORLD)
        with open_local(environ, Path(folder), is_demo=True) as local:
            yield local, publish


def _refuse_passes(call: "Call", proceed: Callable[[], Any]) -> Any:
    if call.operation == "StartExecution" and call.params["stateMachineArn"].endswith(MONITOR):
        raise Conflict("The demo does not monitor real customers. Use `kyb serve` without --demo.")
    return proceed()


def connect_to_start(
    stack: str | None, *, demo: bool, starts_runs: bool = True
) -> AbstractContextManager[Client]:
    _refuse_both(stack, demo)
    return connect_demo() if demo else connect(stack, starts_runs=starts_runs)


def connect_to_serve(
    stack: str | None, *, demo: bool, schedules: bool = True
) -> AbstractContextManager[Client]:
    """For a command that stays open. The local stack keeps time, and by default runs its schedules."""
    _refuse_both(stack, demo)
    if demo:
        return connect_demo(serving=True)
    return _serve_locally(schedules) if stack is None else connect(stack)


@contextmanager
def connect_to_continue(run_id: str, stack: str | None) -> Iterator[Client]:
    """A run from the demo continues in the demo world, where its candidates exist."""
    with connect(stack) as client:
        in_demo = stack is None and client.result(run_id).request.is_demo
    with connect_to_start(stack, demo=in_demo) as client:
        yield client


@contextmanager
def connect_to_investigate(customer: str, stack: str | None, *, demo: bool) -> Iterator[Client]:
    """An invented company is looked into in the demo's world, with the model if one is set up."""
    _refuse_both(stack, demo)
    if not demo:
        with connect(stack) as client:
            if stack is not None or not client.customer(customer, whole=False).is_demo:
                yield client
                return
    with open_demo(model=load_settings().has_model(given_keys(os.environ))) as (local, _):
        yield Client(local.api)


def _refuse_both(stack: str | None, demo: bool) -> None:
    if demo and stack is not None:
        raise BadInput("--demo runs on the local stack; leave out --stack.")


@contextmanager
def _serve_locally(schedules: bool) -> Iterator[Client]:
    settings = load_settings()
    load_policy(settings.policy)

    def fetch() -> None:
        try:
            _fetch_lists(settings)
        except KybError as error:
            warn(str(error))

    def keep_fetching() -> None:
        while not closed.wait(LIST_ROUND_S):
            fetch()

    closed = threading.Event()
    if not schedules:
        threading.Thread(target=keep_fetching, daemon=True).start()
    fetching = threading.Thread(target=fetch, daemon=True)
    fetching.start()
    fetching.join(LIST_PATIENCE_S)
    if fetching.is_alive():
        warn("The lists are still being fetched. A check that lacks one says so, and is not clear.")
    try:
        with open_local(os.environ) as local:
            local.keep_time(schedules=schedules)
            yield Client(local.api)
    finally:
        closed.set()


@contextmanager
def open_local(
    environ: Mapping[str, str], lists_dir: Path | None = None, *, is_demo: bool = False
) -> Iterator["LocalStack"]:
    from kyb_local.stack import LocalStack

    has_webhook = load_settings(environ).webhook_url is not None
    if has_webhook:
        signing_keys(given_keys(environ).get("webhook"))
    stack = LocalStack(home(), environ, lists_dir)
    stack.notify, stack.is_demo = warn, is_demo
    with stack:
        yield stack
    if has_webhook and (waiting := stack.undelivered.get(WEBHOOK_QUEUE)):
        warn(f"Events that the webhook has not taken: {waiting}. The next command tries them again.")
    if has_webhook and (dead := stack.undelivered.get(WEBHOOK_DEAD_LETTERS)):
        warn(f"Events that were given up: {dead}. `kyb webhooks resend` tries them again.")
