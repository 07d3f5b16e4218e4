"""The API's OpenAPI description. `make openapi` rewrites the published one."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from kyb.api.routes import ROUTES
from kyb.api.routing import Route
from kyb.api.schemas import Problem

_SIGV4 = {
    "type": "apiKey",
    "in": "header",
    "name": "Authorization",
    "x-amazon-apigateway-authtype": "awsSigv4",
}


def openapi() -> dict[str, Any]:
    models: list[tuple[Any, JsonSchemaMode]] = [(Problem, "serialization")]
    models += [(route.reply, "serialization") for route in ROUTES]
    models += [(route.body, "validation") for route in ROUTES if route.body]
    by_model, shared = TypeAdapter.json_schemas(
        [(model, mode, TypeAdapter(model)) for model, mode in models],
        ref_template="#/components/schemas/{model}",
    )
    schemas = {model: schema for (model, _), schema in by_model.items()}
    paths: dict[str, dict[str, Any]] = {}
    for route in ROUTES:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "kyb", "version": "1"},
        "security": [{"sigv4": []}],
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"sigv4": _SIGV4}},
    }


def _operation(route: Route, schemas: dict[Any, Any]) -> dict[str, Any]:
    text = {"type": "string"}
    parameters: list[dict[str, Any]] = [
        {"name": name, "in": "header", "description": meaning, "schema": text}
        for name, meaning in route.headers.items()
    ]
    responses: dict[str, Any] = {
        str(route.status): {
            "description": "Done.",
            "content": {"application/json": {"schema": schemas[route.reply]}},
        },
        "default": {
            "description": "A problem.",
            "content": {"application/problem+json": {"schema": schemas[Problem]}},
        },
    }
    if "{id}" in route.path:
        parameters.append({"name": "id", "in": "path", "required": True, "schema": text})
    if "{id}" in route.path and route.method == "GET":
        responses["303"] = {"description": "The reply is large. Fetch `Location`, with no signature."}
    if route.query:
        fields = route.query.model_json_schema()["properties"]
        parameters += [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]
    operation = {
        "operationId": route.answer.__name__,
        "description": route.answer.__doc__,
        "parameters": parameters,
        "responses": responses,
    }
    if route.body:
        operation["requestBody"] = {
            "required": True,
            "content": {"application/json": {"schema": schemas[route.body]}},
        }
    return operation


if __name__ == "__main__":
    print(json.dumps(openapi(), indent=1))
