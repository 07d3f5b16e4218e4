"""`kyb guard`: what the guard would withhold from a model."""

from pathlib import Path
from typing import Annotated

import typer

from kyb_cli.options import Json

_MAX_FILE_MB = 20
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
    from kyb.domain.errors import BadInput, TooLarge

    try:
        with file.open("rb") as stream:
            content = stream.read(_MAX_FILE_MB * 2**20 + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}.") from None
    if len(content) > _MAX_FILE_MB * 2**20:
        raise TooLarge(f"{file} is larger than {_MAX_FILE_MB} MB. Split it.")
    lines = []
    # Split as bytes: text also splits at form feeds and Unicode separators, which editors do not count.
    for number, line in enumerate(content.splitlines(), 1):
        try:
            lines.append(line.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise BadInput(f"{file}, line {number}: not UTF-8 text. Save it as UTF-8.") from None
    return lines
