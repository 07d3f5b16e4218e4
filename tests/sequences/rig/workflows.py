"""Step Functions: the real definitions, walked one task at a time, so that a test decides who goes next."""

import json
import operator
import re
from contextlib import suppress
from datetime import UTC, datetime

from tests.sequences.rig.clients import refusal

_COMPARISONS = {
    "Equals": operator.eq,
    "GreaterThan": operator.gt,
    "GreaterThanEquals": operator.ge,
    "LessThan": operator.lt,
    "LessThanEquals": operator.le,
}


class Execution:
    def __init__(self, arn, definition, given, invoke):
        self.arn, self.name, self.given = arn, arn.rpartition(":")[2], given
        self.status = "RUNNING"
        self._invoke = invoke
        self._context = {"Execution": {"Id": arn, "Name": self.name, "Input": given}}
        self._walk = self._states(definition, given)
        self.next_state = next(self._walk)
        """The task or the wait at which it stands."""

    def step(self):
        try:
            self.next_state = next(self._walk)
        except StopIteration:
            self.status = "SUCCEEDED"
        except NotImplementedError:
            raise
        except Exception:
            self.status = "FAILED"
        except BaseException:
            self.status = "ABORTED"
            raise

    def _states(self, machine, data):
        name = machine["StartAt"]
        while name:
            state = machine["States"][name]
            try:
                result = yield from self._result(name, state, _at(data, state.get("InputPath", "$")))
            except NotImplementedError:
                raise
            except Exception as error:
                if "Catch" not in state:
                    raise
                state, result = state["Catch"][-1], {"Error": type(error).__name__}
            chosen = (rule["Next"] for rule in state.get("Choices", ()) if _holds(rule, data))
            name = next(chosen, state.get("Next") or state.get("Default"))
            data = _at(_placed(data, result, state.get("ResultPath", "$")), state.get("OutputPath", "$"))
        return data

    def _result(self, name, state, data):
        match state["Type"]:
            case "Task":
                yield name
                result = {"Payload": self._task(_filled(state["Parameters"], data, self._context))}
            case "Map":
                result = []
                for index, item in enumerate(_at(data, state.get("ItemsPath", "$"))):
                    context = self._context | {"Map": {"Item": {"Index": index, "Value": item}}}
                    given = _filled(state["ItemSelector"], data, context) if "ItemSelector" in state else item
                    result.append((yield from self._states(state["ItemProcessor"], given)))
            case "Parallel":
                result = []
                for branch in state["Branches"]:
                    result.append((yield from self._states(branch, data)))
            case "Wait":
                yield name
                result = data
            case "Fail":
                raise RuntimeError(name)
            case _:
                given = _filled(state["Parameters"], data, self._context) if "Parameters" in state else data
                result = state.get("Result", given)
        return (
            _filled(state["ResultSelector"], result, self._context) if "ResultSelector" in state else result
        )

    def _task(self, parameters):
        """It is tried twice, whatever its `Retry` says."""
        with suppress(Exception):
            return self._invoke(parameters["FunctionName"], parameters["Payload"])
        return self._invoke(parameters["FunctionName"], parameters["Payload"])


class Workflows:
    def __init__(self, definitions, invoke):
        self._definitions, self._invoke = definitions, invoke
        self.executions = {}
        """By name, oldest first."""

    def running(self):
        return [each for each in self.executions.values() if each.status == "RUNNING"]

    def start_execution(self, params):
        machine, name = params["stateMachineArn"], params.get("name") or f"m-{len(self.executions):020x}"
        if name in self.executions:
            raise refusal("ExecutionAlreadyExists")
        arn = f"{machine.replace(':stateMachine:', ':execution:')}:{name}"
        definition = self._definitions[machine.rpartition(":")[2]]
        self.executions[name] = Execution(arn, definition, json.loads(params["input"]), self._invoke)
        return {"executionArn": arn, "startDate": datetime.now(UTC)}

    def describe_execution(self, params):
        execution = self.executions.get(params["executionArn"].rpartition(":")[2])
        if execution is None:
            raise refusal("ExecutionDoesNotExist")
        return {"status": execution.status, "name": execution.name, "input": json.dumps(execution.given)}


def _at(data, path):
    if not re.fullmatch(r"\$(\.\w+|\[\d+])*", path):
        raise NotImplementedError(f"The rig reads only plain paths, not {path}")
    for name, place in re.findall(r"\.(\w+)|\[(\d+)]", path):
        data = data[name or int(place)]
    return data


def _placed(data, result, path):
    if path is None:
        return data
    if path == "$":
        return result
    name, dot, rest = path.removeprefix("$.").partition(".")
    return data | {name: _placed(data.get(name, {}), result, f"${dot}{rest}")}


def _filled(template, data, context):
    filled = {}
    for name, value in template.items():
        if name.endswith(".$"):
            filled[name[:-2]] = _at(context, value[1:]) if value.startswith("$$") else _at(data, value)
        else:
            filled[name] = _filled(value, data, context) if isinstance(value, dict) else value
    return filled


def _holds(rule, data):
    if "And" in rule:
        return all(_holds(each, data) for each in rule["And"])
    if "Or" in rule:
        return any(_holds(each, data) for each in rule["Or"])
    if "Not" in rule:
        return not _holds(rule["Not"], data)
    if "IsPresent" in rule:
        try:
            _at(data, rule["Variable"])
        except LookupError:
            return not rule["IsPresent"]
        return rule["IsPresent"]
    value = _at(data, rule["Variable"])
    if "IsNull" in rule:
        return (value is None) == rule["IsNull"]
    [test] = rule.keys() - {"Variable", "Next", "Comment"}
    comparison, is_path = re.fullmatch(r"(?:Boolean|Numeric|String)(\w+?)(Path)?", test).groups()
    return _COMPARISONS[comparison](value, _at(data, rule[test]) if is_path else rule[test])
