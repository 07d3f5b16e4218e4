"""The rules, and their application to every reading of a text."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from kyb.guard.disguises import hides_text, readings
from kyb.guard.wording import HostileWording


@dataclass(frozen=True)
class _Rules:
    shapes: list[tuple[str, re.Pattern[str]]]
    wording: HostileWording


def flag(text: str) -> str | None:
    """The name of a rule that the text breaks, or None. Takes time in proportion to the text's length."""
    rules = _rules()
    for reading in readings(text):
        for rule, shape in rules.shapes:
            if shape.search(reading):
                return rule
        if broken := rules.wording.broken_rule(reading):
            return broken
    return "hidden-text" if hides_text(text) else None


@cache
def _rules() -> _Rules:
    patterns = _data("patterns.toml")
    shapes = [(rule, re.compile(shape)) for rule, listed in patterns["shapes"].items() for shape in listed]
    return _Rules(shapes, HostileWording(patterns["wording"], _data("vocabularies.toml")))


def _data(name: str) -> dict[str, Any]:
    return tomllib.loads(files("kyb.guard").joinpath(name).read_text(encoding="utf-8"))
