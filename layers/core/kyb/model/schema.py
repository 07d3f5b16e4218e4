"""The shape that a model's reply must have: how a server is told of it, and how the reply is checked."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from kyb.domain.errors import describe

Shape = TypeVar("Shape", bound=BaseModel)


def parse_reply(text: str, schema: type[Shape]) -> Shape | str:
    """The reply, or what is wrong with it."""
    try:
        return schema.model_validate_json(_unfenced(text))
    except ValidationError as error:
        return describe(error)


def _unfenced(text: str) -> str:
    """A code fence around a model's JSON is forgiven. Prose is not."""
    fenced = re.fullmatch(r"```(?:json)?(.*)```", text.strip(), re.DOTALL)
    return fenced[1] if fenced else text


def strict_schema(model: type[BaseModel]) -> dict[str, Any]:
    """The JSON Schema that every server takes: closed objects whose optional fields are nullable."""
    # While another thread builds the model, pydantic would describe its base class.
    model.model_rebuild()
    schema = model.model_json_schema()

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return strict(schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return {"type": [option["type"] for option in node["anyOf"]]}
        if "items" in node:
            return {"type": "array", "items": strict(node["items"])}
        if node["type"] != "object":
            return {key: node[key] for key in ("type", "enum") if key in node}
        fields = {name: strict(field) for name, field in node["properties"].items()}
        return {"type": "object", "properties": fields, "required": [*fields], "additionalProperties": False}

    return strict(schema)
