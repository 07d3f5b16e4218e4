"""What the model is told, and the answer that it must give."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from kyb.domain.errors import describe
from kyb.domain.value import Value

MAX_FINDINGS = 30
MAX_TEXT_CHARS = 2_000

Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]


class Prompt(Value):
    version: str
    system: str
    first_turn: str
    first_turn_with_search: str
    last_turn: str
    ask_again: str
    page_reading: str = ""
    """Empty in the runs of prompt version 1."""


class Reported(Value):
    """A finding as a model reports it, before any check."""

    # A model writes the fields in this order, so it has quoted before it claims.
    source_url: Text
    quote: Text
    claim: Text
    adverse: bool
    confidence: float = Field(ge=0, le=1)
    subject: Text | None = None
    date: Text | None = None
    stage: Text | None = None


class Answer(Value):
    summary: Text
    findings: tuple[Reported, ...] = Field(max_length=MAX_FINDINGS)


@cache
def current_prompt() -> Prompt:
    return Prompt.model_validate(tomllib.loads((files("kyb.research") / "prompt.toml").read_text("utf-8")))


def parse_answer(text: str) -> Answer | str:
    """The answer, or what is wrong with it."""
    try:
        return Answer.model_validate_json(unfenced(text))
    except ValidationError as error:
        return describe(error)


def unfenced(text: str) -> str:
    """A code fence around a model's JSON is forgiven. Prose is not."""
    fenced = re.fullmatch(r"```(?:json)?(.*)```", text.strip(), re.DOTALL)
    return fenced[1] if fenced else text


def strict_schema(model: type[BaseModel]) -> dict[str, Any]:
    """The JSON Schema that every server takes: closed objects whose optional fields are nullable."""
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
