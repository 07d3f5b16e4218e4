"""What moto would forgive in the state machine, and AWS would not."""

import json
import re
from dataclasses import replace
from pathlib import Path

from kyb.domain import errors
from kyb_local.demo import Article, Firm, Person, Stake, World
from kyb_local.template import Template, load_template
from tests.support.acme import ACME, REQUEST
from tests.support.model import answer, calls, serve_model
from tests.support.results import codes
from tests.support.world import inhabit

TEMPLATE = load_template()
MACHINE = json.loads(TEMPLATE.definition())


def all_states(machine):
    for name, state in machine["States"].items():
        yield name, state
        if "ItemProcessor" in state:
            yield from all_states(state["ItemProcessor"])
        for branch in state.get("Branches", ()):
            yield from all_states(branch)


STATES = dict(all_states(MACHINE))
TASKS = {name: state for name, state in STATES.items() if state["Type"] == "Task"}


def variables(rule):
    if isinstance(rule, str):
        return {re.findall(r"\w+", rule)[0]} if rule.startswith("$.") else set()
    parts = rule.values() if isinstance(rule, dict) else rule if isinstance(rule, list) else ()
    return {name for part in parts for name in variables(part)}


def entered(stack, run_id):
    """Each state that was entered, with its input."""
    details = (event.get("stateEnteredEventDetails") for event in stack.workflow.history(run_id))
    return [(it["name"], it["input"]) for it in details if it]


def test_every_error_that_is_named_exists():
    handlers = [it for state in STATES.values() for it in (*state.get("Retry", ()), *state.get("Catch", ()))]
    ours = {
        name for it in handlers for name in it["ErrorEquals"] if not name.startswith(("States.", "Lambda."))
    }
    assert ours
    assert all(issubclass(getattr(errors, name), Exception) for name in ours)


def test_timeouts_nest():
    timeouts = {function.arn: function.timeout_s for function in TEMPLATE.functions({}).values()}
    for task in TASKS.values():
        assert (
            timeouts[task["Parameters"]["FunctionName"]] < task["TimeoutSeconds"] < MACHINE["TimeoutSeconds"]
        )


def test_every_task_is_retried_and_all_but_the_last_are_caught():
    assert all("Lambda.TooManyRequestsException" in str(task["Retry"]) for task in TASKS.values())
    assert [name for name, task in TASKS.items() if "Catch" not in task] == ["Conclude"]


def test_every_choice_finds_its_variables_and_the_state_names_nobody(stack):
    parent = Firm("ACME HOLDINGS LTD", "99000002", owners=ACME.owners)
    with (
        serve_model([calls(("verification_report", {})), answer()]) as model,
        inhabit(stack, World([replace(ACME, owners=[Stake(parent)])]), **model.environment),
    ):
        results = [stack.run(REQUEST), stack.run({"name": "Absent Ltd", "country": "GB"})]

    seen = [state for result in results for state in entered(stack, result.run_id)]
    choices = {name: state["Choices"] for name, state in STATES.items() if state["Type"] == "Choice"}
    assert {name for name, _ in seen} >= choices.keys()
    # It only asks whether its variable is there.
    del choices["RunOrInvestigation"]
    assert all(
        variables(choices[name]) <= json.loads(state).keys() for name, state in seen if name in choices
    )
    written = json.dumps([stack.workflow.history(results[0].run_id), list(stack.emitted)], default=str)
    assert not [word for word in ("quillon", "acme", "1970-05") if word in written.lower()]


def test_an_execution_of_the_released_definition_ends_on_todays_functions(stack, monkeypatch):
    released = Template(Path(__file__).parents[1] / "promises/bc72a58", TEMPLATE.document)
    monkeypatch.setattr(stack.workflow, "_definition", released.definition)
    page = Article(ACME.name, "https://news.example/a", "News", "Acme Widgets opened a depot.")
    for articles, expected in (([], set()), ([page], {"research_incomplete"})):
        with serve_model([answer()]) as model, inhabit(stack, World([ACME], articles), **model.environment):
            result = stack.run(REQUEST | {"fresh": True})
        assert (result.status, codes(result)) == ("completed", expected)


def test_the_state_stays_small_with_200_parties_and_a_5_mb_reply(stack):
    holders = [
        Firm(
            f"HOLDER {n} LTD", f"98{n:06}", owners=[Stake(Person(f"Bo Birch{n}x{m}"), 30) for m in range(30)]
        )
        for n in range(8)
    ]
    firm = replace(ACME, owners=[Stake(it, 30) for it in holders], profile={"notes": "x" * 5_000_000})
    with inhabit(stack, World([firm])):
        result = stack.run(REQUEST)

    assert (result.status, len(result.ownership.parties)) == ("completed", 200)
    assert max(len(call.response) for call in stack.calls(result.run_id).provider_calls) > 5_000_000
    assert max(len(state) for _, state in entered(stack, result.run_id)) < 2000


def test_a_function_of_a_pass_times_out_before_its_task():
    """The local stack watches only the function's limit."""
    timeouts = {function.arn: function.timeout_s for function in TEMPLATE.functions({}).values()}
    states = dict(all_states(json.loads(TEMPLATE.definition("MonitorStateMachine")))).values()
    tasks = [state for state in states if state["Type"] == "Task"]
    assert tasks
    assert all(timeouts[task["Parameters"]["FunctionName"]] < task["TimeoutSeconds"] for task in tasks)
