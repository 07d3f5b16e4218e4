"""CloudFormation's references, functions and conditions. A resource's name is its logical id."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

ACCOUNT = "123456789012"
REGION = "us-east-1"
PLACE = f"{REGION}:{ACCOUNT}"

_STATE_MACHINE = "AWS::StepFunctions::StateMachine"
_PSEUDO_PARAMETERS = {
    "AWS::AccountId": ACCOUNT,
    "AWS::NoValue": None,
    "AWS::Partition": "aws",
    "AWS::Region": REGION,
    "AWS::StackId": f"arn:aws:cloudformation:{PLACE}:stack/local",
    "AWS::StackName": "local",
    "AWS::URLSuffix": "amazonaws.com",
}
_ARNS = {
    "AWS::DynamoDB::Table": f"arn:aws:dynamodb:{PLACE}:table/",
    "AWS::Events::EventBus": f"arn:aws:events:{PLACE}:event-bus/",
    "AWS::Lambda::Function": f"arn:aws:lambda:{PLACE}:function:",
    "AWS::S3::Bucket": "arn:aws:s3:::",
    _STATE_MACHINE: f"arn:aws:states:{PLACE}:stateMachine:",
}


@dataclass(frozen=True)
class Resolver:
    document: dict[str, Any]
    parameters: Mapping[str, str]
    """Those that are left out take their defaults."""

    def resolve(self, value: Any) -> Any:
        """At every depth. What comes to `AWS::NoValue` is left out."""
        if isinstance(value, list):
            return [item for item in map(self.resolve, value) if item is not None]
        if not isinstance(value, dict):
            return value
        if any(name == "Ref" or name.startswith("Fn::") for name in value):
            return self._call(value)
        resolved = {name: self.resolve(item) for name, item in value.items()}
        return {name: item for name, item in resolved.items() if item is not None}

    def holds(self, condition: Any) -> bool:
        """Takes a condition's name or its expression."""
        match condition:
            case str(name) | {"Condition": name}:
                return self.holds(self.document["Conditions"][name])
            case {"Fn::Equals": [left, right]}:
                return str(self.resolve(left)) == str(self.resolve(right))
            case {"Fn::Not": [inner]}:
                return not self.holds(inner)
            case {"Fn::And": parts}:
                return all(map(self.holds, parts))
            case {"Fn::Or": parts}:
                return any(map(self.holds, parts))
        raise NotImplementedError(f"The local stack cannot evaluate {condition}")

    def arn(self, logical_id: str) -> str:
        kind = self.document["Resources"][logical_id]["Type"]
        service = kind.split("::")[1].lower()
        return _ARNS.get(kind, f"arn:aws:{service}:{PLACE}:") + logical_id

    def _call(self, value: dict[str, Any]) -> Any:
        match value:
            case {"Ref": name}:
                return self._reference(name)
            case {"Fn::GetAtt": [name, attribute]}:
                return self._reference(f"{name}.{attribute}")
            case {"Fn::Sub": str(text)}:
                return self._substitute(text, {})
            case {"Fn::Sub": [text, variables]}:
                return self._substitute(text, self.resolve(variables))
            case {"Fn::Join": [separator, parts]}:
                return separator.join(self.resolve(parts))
            case {"Fn::If": [condition, chosen, otherwise]}:
                return self.resolve(chosen if self.holds(condition) else otherwise)
        raise NotImplementedError(f"The local stack cannot resolve {value}")

    def _substitute(self, text: str, variables: dict[str, str]) -> str:
        def fill(found: re.Match[str]) -> str:
            return variables[found[1]] if found[1] in variables else str(self._reference(found[1]))

        return re.sub(r"\$\{(.+?)}", fill, text)

    def _reference(self, reference: str) -> str | None:
        if reference in _PSEUDO_PARAMETERS:
            return _PSEUDO_PARAMETERS[reference]
        if declared := self.document["Parameters"].get(reference):
            return self.parameters.get(reference, str(declared.get("Default", "")))
        name, _, attribute = reference.partition(".")
        is_state_machine = self.document["Resources"][name]["Type"] == _STATE_MACHINE
        if attribute == "Arn" or (is_state_machine and not attribute):
            return self.arn(name)
        return name


def name_in(arn: str) -> str:
    """The logical id at the end of an ARN. A plain name is returned as it is."""
    return arn.rpartition(":")[2].rpartition("/")[2]
