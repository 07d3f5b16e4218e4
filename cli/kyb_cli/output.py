"""The terminal. Results go to standard output; progress and errors go to standard error."""

import json
import sys
import unicodedata

from pydantic_core import to_jsonable_python
from rich.console import Console
from rich.text import Text

console = Console(highlight=False, emoji=False)
error_console = Console(stderr=True, highlight=False, emoji=False)


def print_json(value: object) -> None:
    # Escaped to ASCII, so that no text can drive the terminal or trip over its encoding.
    sys.stdout.write(json.dumps(to_jsonable_python(value), indent=2) + "\n")


def plain(text: object, style: str = "") -> Text:
    """Outside text, with no markup read in it and its control and invisible characters shown as escapes."""
    return Text("".join(map(_visible, str(text))), style=style)


def _visible(character: str) -> str:
    hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return character.encode("unicode_escape").decode() if hidden else character


def warn(message: str) -> None:
    error_console.print(plain(f"Warning: {message}", "yellow"), soft_wrap=True)
