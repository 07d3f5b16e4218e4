"""Every name that a user's program can depend on, one a line."""

import re
from pathlib import Path

import typer.main
from samtranslator.yaml_helper import yaml_parse

from kyb.api.openapi import openapi
from kyb.domain.run.policy import load_policy
from kyb_cli.main import app_for


def surface(root):
    return {
        *commands(typer.main.get_command(app_for()), "kyb"),
        *routes(openapi()),
        *template(Path(root, "template.yaml")),
        *(f"reason {code}" for code in load_policy().reasons),
    }


def commands(command, path):
    yield f"command {path}"
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for position, _ in enumerate(arguments):
        yield f"command {path} argument {position}"
    for parameter in command.params:
        if parameter not in arguments:
            yield from (f"command {path} {flag}" for flag in parameter.opts)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{path} {name}")


def routes(description):
    schemas = description["components"]["schemas"]
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            route = f"route {method.upper()} {re.sub(r'{[^}]*}', '{}', path)}"
            for parameter in operation.get("parameters", ()):
                if parameter["in"] != "path":
                    yield f"{route} {parameter['in']} {parameter['name'].lower()}"
            bodies = {status: reply for status, reply in operation["responses"].items() if status[0] == "2"}
            for part, body in {**bodies, "body": operation.get("requestBody", {})}.items():
                for content in body.get("content", {}).values():
                    yield from fields(content["schema"], schemas, f"{route} {part} ")


def fields(schema, schemas, path, seen=()):
    if reference := schema.get("$ref"):
        if reference not in seen:
            yield from fields(schemas[reference.rpartition("/")[2]], schemas, path, (*seen, reference))
        return
    for value in [schema["const"]] if "const" in schema else schema.get("enum", ()):
        yield f"{path}={value}"
    for name, field in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from fields(field, schemas, f"{path}.{name}", seen)
    choices = [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())]
    for inner in (*choices, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from fields(inner, schemas, path, seen)


def template(path):
    parsed = yaml_parse(path.read_text(encoding="utf-8"))
    yield from (f"parameter {name}" for name in parsed["Parameters"])
    yield from (f"output {name}" for name in parsed["Outputs"])
    for variable, value in parsed["Globals"]["Function"]["Environment"]["Variables"].items():
        if isinstance(value, dict) and value.get("Ref") in parsed["Parameters"]:
            yield f"setting {variable} from {value['Ref']}"
    # CloudFormation replaces a store, and so empties it, when its logical id or its keys change.
    for name, resource in parsed["Resources"].items():
        if resource["Type"] in ("AWS::DynamoDB::Table", "AWS::S3::Bucket"):
            properties = resource["Properties"]
            indexes = [index["IndexName"] for index in properties.get("GlobalSecondaryIndexes", ())]
            keys = [key["AttributeName"] for key in properties.get("KeySchema", ())]
            yield f"store {name} keys {keys} indexes {indexes}"
