"""`kyb guard`: what the guard would withhold from a model."""

from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import Json

_MAX_FILE_BYTES = 20_000_000
_EXCERPT_LENGTH = 100


def guard(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="UTF-8 text, one entry a line.")],
    json: Json = False,
) -> None:
    """Screen each line of a file as untrusted text."""
    from kyb.guard import flag
    from kyb_cli.output import console, plain, print_json

    lines = _read_lines(file)
    rules = {number: rule for number, line in enumerate(lines, 1) if (rule := flag(line))}
    if json:
        print_json([{"line": number, "rule": rule} for number, rule in rules.items()])
        return
    for number, rule in rules.items():
        # Printing a secret would copy it into one more log.
        excerpt = "(not shown)" if rule == "secret" else lines[number - 1][:_EXCERPT_LENGTH]
        console.print(f"line {number}", plain(rule, "bold red"), plain(excerpt), sep="  ", soft_wrap=True)
    console.print(f"{len(rules):,} of {len(lines):,} lines would be withheld.")


def _read_lines(file: Path) -> list[str]:
    from kyb.domain.errors import BadInput
    from kyb_cli.files import read_file

    content = read_file(file, _MAX_FILE_BYTES)
    lines = []
    # Split as bytes: text also splits at form feeds and Unicode separators, which editors do not count.
    for number, line in enumerate(content.splitlines(), 1):
        try:
            lines.append(line.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise BadInput(f"{file}, line {number}: not UTF-8 text. Save it as UTF-8.") from None
    return lines
