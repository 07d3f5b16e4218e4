"""The terminal. Results go to standard output; progress and errors go to standard error."""

import json
import sys
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from pydantic_core import to_jsonable_python
from rich.console import Console, RenderableType
from rich.text import Text

T = TypeVar("T")

console = Console(highlight=False, emoji=False)
error_console = Console(stderr=True, highlight=False, emoji=False)


def print_json(value: object) -> None:
    # Escaped to ASCII, so that no text can drive the terminal or trip over its encoding.
    sys.stdout.write(json.dumps(to_jsonable_python(value), indent=2) + "\n")


def print_view(value: T, as_json: bool, view: Callable[[T], RenderableType], *, if_empty: str = "") -> None:
    if as_json:
        print_json(value)
    elif if_empty and not value:
        console.print(if_empty)
    else:
        console.print(view(value))


def print_sentence(value: object, as_json: bool, sentence: str, *, soft_wrap: bool = False) -> None:
    """`soft_wrap` keeps a path or an address on one line, where it can be copied."""
    if as_json:
        print_json(value)
    else:
        console.print(plain(sentence), soft_wrap=soft_wrap)


def plain(text: object, style: str = "") -> Text:
    """Outside text, with no markup read in it and its control and invisible characters shown as escapes."""
    return Text("".join(map(_visible, str(text))), style=style)


def _visible(character: str) -> str:
    hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return character.encode("unicode_escape").decode() if hidden else character


def warn(message: str) -> None:
    error_console.print(plain(f"Warning: {message}", "yellow"), soft_wrap=True)
