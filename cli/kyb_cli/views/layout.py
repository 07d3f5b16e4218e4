"""The two shapes that every view is made of."""

from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from kyb_cli.output import plain


def section(title: str, *body: RenderableType) -> RenderableType:
    return Group(Text(), Text(title, "bold underline"), Padding(Group(*body), (0, 0, 0, 2), expand=False))


def table(headers: Iterable[str], rows: Iterable[Iterable[object]], *, unbroken: int = 0) -> Table:
    """Cells are outside text. The first `unbroken` columns never wrap; blank headers are not shown."""
    columns = [
        Column(header, overflow="fold", no_wrap=position < unbroken)
        for position, header in enumerate(headers)
    ]
    made = Table(*columns, box=None, pad_edge=False, show_header=any(column.header for column in columns))
    for row in rows:
        made.add_row(*map(_cell, row))
    return made


def _cell(value: object) -> RenderableType:
    return value if isinstance(value, Text | Group) else plain("" if value is None else value)
