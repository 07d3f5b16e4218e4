"""`template.yaml` after SAM's transform, as it would be deployed. A resource is named by its logical id."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from kyb_local.intrinsics import Resolver, name_in
from kyb_local.transform import transformed


@dataclass(frozen=True)
class Function:
    name: str
    arn: str
    code: Path
    timeout_s: int
    memory_mb: int
    variables: Mapping[str, str]
    dead_letters: str | None
    """The queue that takes an event which the function failed to handle."""
    grants: frozenset[tuple[str, str]]
    """Pairs of an action and a pattern of resources."""

    def may(self, action: str, resource: str) -> bool:
        return _is_granted(self.grants, action, resource)


@lru_cache(maxsize=1024)
def _is_granted(grants: frozenset[tuple[str, str]], action: str, resource: str) -> bool:
    return any(action == granted and fnmatchcase(resource, pattern) for granted, pattern in grants)


@dataclass(frozen=True)
class Template:
    folder: Path
    document: dict[str, Any]
    parameters: Mapping[str, str] = field(default_factory=dict)

    def with_settings(self, environ: Mapping[str, str]) -> "Template":
        """Sets each parameter that fills a function's variable to that variable's value in `environ`."""
        parameters = dict(self.parameters)
        for function in self.resources("AWS::Lambda::Function").values():
            for variable, value in function["Environment"]["Variables"].items():
                source = value.get("Ref") if isinstance(value, dict) else None
                if source in self.document["Parameters"] and variable in environ:
                    parameters[str(source)] = environ[variable].strip()
        return replace(self, parameters=parameters)

    def resources(self, kind: str) -> dict[str, dict[str, Any]]:
        """The properties of each as they are written, by logical id."""
        resources = self.document["Resources"].items()
        return {name: entry.get("Properties", {}) for name, entry in resources if entry["Type"] == kind}

    def deployed(self, kind: str) -> dict[str, dict[str, Any]]:
        """Those whose condition holds, with every reference resolved."""
        return {name: self.resolve(each) for name, each in self.resources(kind).items() if self._exists(name)}

    def functions(self, environ: Mapping[str, str] | None = None) -> dict[str, Function]:
        """By the name of their folder."""
        template = self.with_settings(environ or {})
        deployed = template.deployed("AWS::Lambda::Function")
        functions = (template._function(name, properties) for name, properties in deployed.items())
        return {function.name: function for function in functions}

    def definition(self, logical_id: str = "StateMachine") -> str:
        machine = self.resolve(self.document["Resources"][logical_id]["Properties"])
        text = (self.folder / machine["DefinitionS3Location"]["Key"]).read_text(encoding="utf-8")
        return re.sub(r"\$\{(\w+)}", lambda name: machine["DefinitionSubstitutions"][name[1]], text)

    def resolve(self, value: Any) -> Any:
        return self._resolver.resolve(value)

    def grants(self, role: str) -> Iterator[tuple[str, str]]:
        """Leaves out AWS's own policies, of which SAM attaches the one for writing logs."""
        properties = self.resolve(self.resources("AWS::IAM::Role")[role])
        managed = self.resources("AWS::IAM::ManagedPolicy")
        names = [name for name in properties.get("ManagedPolicyArns", ()) if name in managed]
        attached = [self.resolve(managed[name]) for name in names]
        for policy in (*attached, *properties.get("Policies", ())):
            for statement in policy["PolicyDocument"]["Statement"]:
                if statement["Effect"] != "Allow" or "Condition" in statement:
                    raise NotImplementedError(f"The local stack cannot enforce {statement}")
                for action in _as_list(statement["Action"]):
                    yield from ((action, resource) for resource in _as_list(statement["Resource"]))

    @property
    def _resolver(self) -> Resolver:
        return Resolver(self.document, self.parameters)

    def _exists(self, logical_id: str) -> bool:
        condition = self.document["Resources"][logical_id].get("Condition")
        return condition is None or self._resolver.holds(condition)

    def _function(self, logical_id: str, properties: dict[str, Any]) -> Function:
        folder = self.folder / properties["Code"]["S3Key"]
        dead_letters = properties.get("DeadLetterConfig")
        return Function(
            name=folder.name,
            arn=self._resolver.arn(logical_id),
            code=folder / "app.py",
            timeout_s=properties["Timeout"],
            memory_mb=properties["MemorySize"],
            variables=properties["Environment"]["Variables"],
            dead_letters=name_in(dead_letters["TargetArn"]) if dead_letters else None,
            grants=frozenset(self.grants(name_in(properties["Role"]))),
        )


@cache
def load_template() -> Template:
    here = Path(__file__).parent
    # A wheel carries the application inside this package; a checkout has it at its root.
    folder = here / "app" if (here / "app").is_dir() else here.parents[1]
    return Template(folder, transformed((folder / "template.yaml").read_bytes()))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
