"""Reads `template.yaml` as CloudFormation would deploy it. A resource is named by its logical id."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

import yaml

ACCOUNT = "123456789012"
REGION = "us-east-1"

_PSEUDO_PARAMETERS = {
    "AWS::AccountId": ACCOUNT,
    "AWS::Partition": "aws",
    "AWS::Region": REGION,
    "AWS::StackName": "local",
}
_ARNS = {
    "AWS::DynamoDB::Table": "arn:aws:dynamodb:{place}:table/{name}",
    "AWS::Events::EventBus": "arn:aws:events:{place}:event-bus/{name}",
    "AWS::S3::Bucket": "arn:aws:s3:::{name}",
    "AWS::SQS::Queue": "arn:aws:sqs:{place}:{name}",
    "AWS::Serverless::Function": "arn:aws:lambda:{place}:function:{name}",
    "AWS::Serverless::StateMachine": "arn:aws:states:{place}:stateMachine:{name}",
}


@dataclass(frozen=True)
class Function:
    name: str
    arn: str
    code: Path
    timeout_s: int
    memory_mb: int
    variables: Mapping[str, str]
    grants: frozenset[tuple[str, str]]
    """Pairs of an action and a pattern of resources."""

    def may(self, action: str, resource: str) -> bool:
        return any(action == granted and fnmatchcase(resource, pattern) for granted, pattern in self.grants)


@dataclass(frozen=True)
class Template:
    folder: Path
    document: dict[str, Any]

    def resources(self, kind: str) -> dict[str, dict[str, Any]]:
        """The properties of each, by logical id."""
        resources = self.document["Resources"].items()
        return {name: entry.get("Properties", {}) for name, entry in resources if entry["Type"] == kind}

    def functions(self, environ: Mapping[str, str]) -> dict[str, Function]:
        """By the name of their folder. `environ` fills each variable that a parameter would."""
        functions = (self._function(name, environ) for name in self.resources("AWS::Serverless::Function"))
        return {function.name: function for function in functions}

    def definition(self) -> str:
        machine = self.document["Resources"]["StateMachine"]["Properties"]
        text = (self.folder / machine["DefinitionUri"]).read_text(encoding="utf-8")
        return re.sub(
            r"\$\{(\w+)}", lambda name: self.resolve(machine["DefinitionSubstitutions"][name[1]]), text
        )

    def resolve(self, value: Any) -> str:
        match value:
            case str():
                return value
            case {"Ref": name} | {"Fn::GetAtt": name}:
                return self._reference(name)
            case {"Fn::Sub": text}:
                return re.sub(r"\$\{(.+?)}", lambda name: self._reference(name[1]), text)
        raise NotImplementedError(f"The local stack cannot resolve {value}")

    def _reference(self, reference: str) -> str:
        if reference in _PSEUDO_PARAMETERS:
            return _PSEUDO_PARAMETERS[reference]
        name, _, attribute = reference.partition(".")
        kind = self.document["Resources"][name]["Type"]
        if attribute == "Arn" or (kind == "AWS::Serverless::StateMachine" and not attribute):
            return _ARNS[kind].format(place=f"{REGION}:{ACCOUNT}", name=name)
        return name

    def _function(self, logical_id: str, environ: Mapping[str, str]) -> Function:
        shared = self.document["Globals"]["Function"]
        properties = shared | self.document["Resources"][logical_id]["Properties"]
        variables = shared["Environment"]["Variables"] | properties["Environment"]["Variables"]
        parameters = [{"Ref": name} for name in self.document["Parameters"]]
        folder = self.folder / properties["CodeUri"]
        return Function(
            name=folder.name,
            arn=self._reference(f"{logical_id}.Arn"),
            code=folder / "app.py",
            timeout_s=properties["Timeout"],
            memory_mb=properties["MemorySize"],
            variables={
                name: environ.get(name, "") if value in parameters else self.resolve(value)
                for name, value in variables.items()
            },
            grants=frozenset(self._grants(properties["Policies"])),
        )

    def _grants(self, policies: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
        managed = self.resources("AWS::IAM::ManagedPolicy")
        for policy in policies:
            document = managed[policy["Ref"]]["PolicyDocument"] if "Ref" in policy else policy
            for statement in document["Statement"]:
                if statement["Effect"] != "Allow" or "Condition" in statement:
                    raise NotImplementedError(f"The local stack cannot enforce {statement}")
                for action in _as_list(statement["Action"]):
                    yield from ((action, self.resolve(each)) for each in _as_list(statement["Resource"]))


@cache
def load_template() -> Template:
    here = Path(__file__).parent
    # A wheel carries the application inside this package; a checkout has it at its root.
    folder = here / "app" if (here / "app").is_dir() else here.parents[2]
    return Template(folder, yaml.load((folder / "template.yaml").read_bytes(), _Loader))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


class _Loader(yaml.CSafeLoader):
    """Reads `!Sub x` as its long form, `{"Fn::Sub": x}`."""

    def intrinsic(self, name: str, node: Any) -> dict[str, Any]:
        value = node.value if isinstance(node, yaml.ScalarNode) else self.construct_sequence(node)
        return {name if name == "Ref" else f"Fn::{name}": value}


_Loader.add_multi_constructor("!", _Loader.intrinsic)  # type: ignore[no-untyped-call]
