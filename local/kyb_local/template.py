"""`template.yaml` after SAM's transform, as it would be deployed. A resource is named by its logical id."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any
from unittest.mock import patch

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse

ACCOUNT = "123456789012"
REGION = "us-east-1"
NO_ACCOUNT = {
    "AWS_ACCESS_KEY_ID": "local",
    "AWS_SECRET_ACCESS_KEY": "local",
    "AWS_DEFAULT_REGION": REGION,
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
"""Keeps boto3 from the user's own credentials and profiles."""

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
    "AWS::Lambda::Function": "arn:aws:lambda:{place}:function:{name}",
    "AWS::StepFunctions::StateMachine": "arn:aws:states:{place}:stateMachine:{name}",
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
        functions = (self._function(name, environ) for name in self.resources("AWS::Lambda::Function"))
        return {function.name: function for function in functions}

    def definition(self) -> str:
        machine = self.document["Resources"]["StateMachine"]["Properties"]
        text = (self.folder / machine["DefinitionS3Location"]["Key"]).read_text(encoding="utf-8")
        return re.sub(
            r"\$\{(\w+)}", lambda name: self.resolve(machine["DefinitionSubstitutions"][name[1]]), text
        )

    def resolve(self, value: Any) -> str:
        match value:
            case str():
                return value
            case {"Ref": name}:
                return self._reference(name)
            case {"Fn::GetAtt": [name, attribute]}:
                return self._reference(f"{name}.{attribute}")
            case {"Fn::Sub": text}:
                return re.sub(r"\$\{(.+?)}", lambda name: self._reference(name[1]), text)
        raise NotImplementedError(f"The local stack cannot resolve {value}")

    def _reference(self, reference: str) -> str:
        if reference in _PSEUDO_PARAMETERS:
            return _PSEUDO_PARAMETERS[reference]
        name, _, attribute = reference.partition(".")
        kind = self.document["Resources"][name]["Type"]
        if attribute == "Arn" or (kind == "AWS::StepFunctions::StateMachine" and not attribute):
            return _ARNS[kind].format(place=f"{REGION}:{ACCOUNT}", name=name)
        return name

    def _function(self, logical_id: str, environ: Mapping[str, str]) -> Function:
        properties = self.document["Resources"][logical_id]["Properties"]
        parameters = [{"Ref": name} for name in self.document["Parameters"]]
        folder = self.folder / properties["Code"]["S3Key"]
        return Function(
            name=folder.name,
            arn=self._reference(f"{logical_id}.Arn"),
            code=folder / "app.py",
            timeout_s=properties["Timeout"],
            memory_mb=properties["MemorySize"],
            variables={
                name: environ.get(name, "") if value in parameters else self.resolve(value)
                for name, value in properties["Environment"]["Variables"].items()
            },
            grants=frozenset(self.grants(properties["Role"]["Fn::GetAtt"][0])),
        )

    def grants(self, role: str) -> Iterator[tuple[str, str]]:
        """Leaves out AWS's own policies, of which SAM attaches the one for writing logs."""
        properties = self.resources("AWS::IAM::Role")[role]
        managed = self.resources("AWS::IAM::ManagedPolicy")
        attached = [managed[arn["Ref"]] for arn in properties["ManagedPolicyArns"] if isinstance(arn, dict)]
        for policy in (*attached, *properties.get("Policies", ())):
            for statement in policy["PolicyDocument"]["Statement"]:
                if statement["Effect"] != "Allow" or "Condition" in statement:
                    raise NotImplementedError(f"The local stack cannot enforce {statement}")
                for action in _as_list(statement["Action"]):
                    yield from ((action, self.resolve(each)) for each in _as_list(statement["Resource"]))


@cache
def load_template() -> Template:
    here = Path(__file__).parent
    # A wheel carries the application inside this package; a checkout has it at its root.
    folder = here / "app" if (here / "app").is_dir() else here.parents[1]
    return Template(folder, _transform(yaml_parse((folder / "template.yaml").read_bytes())))


def _transform(document: dict[str, Any]) -> dict[str, Any]:
    # The transform expects the code in S3, where `sam deploy` puts it.
    for resource in document["Resources"].values():
        properties = resource.get("Properties", {})
        for name in properties.keys() & {"CodeUri", "ContentUri", "DefinitionUri"}:
            properties[name] = f"s3://app/{properties[name]}"
    environ = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    with patch.dict(os.environ, environ | NO_ACCOUNT, clear=True):
        return dict(Translator(None, Parser()).translate(document, {}))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
