"""Lays a tree out within a page's width, as a paragraph lays out words.

A node's branches stand side by side beneath it. Where they do not fit they wrap into rows, which hang from
a trunk on the left. No line ever crosses another, or a box.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

T = TypeVar("T")

BOX_WIDTH = 200
GAP = 16
INDENT = 20
# From a box down to the line that its branches share.
DROP = 16


@dataclass(eq=False)
class Node(Generic[T]):
    content: T
    height: int
    label_height: int = 0
    """Room above the box, for the label on the line that leads to it."""
    branches: list["Node[T]"] = field(default_factory=list)
    x: int = 0
    y: int = 0
    route: list[tuple[int, int]] = field(default_factory=list)
    """The corners of the line from this box to its parent."""

    @cached_property
    def unwrapped_width(self) -> int:
        return max(BOX_WIDTH, sum(branch.unwrapped_width + GAP for branch in self.branches) - GAP)

    @property
    def centre(self) -> int:
        return self.x + BOX_WIDTH // 2

    def walk(self) -> Iterator["Node[T]"]:
        nodes = [self]
        for node in nodes:
            nodes += node.branches
            yield node


def place(node: Node[T], left: int, top: int, room: int) -> int:
    """Sets the position and the route of everything under the node, and returns where it ends below."""
    wraps = len(node.branches) > 1 and node.unwrapped_width > room
    node.x, node.y = left, top
    foot = bottom = top + node.height
    if not node.branches:
        return bottom
    indent = INDENT if wraps else 0
    rails: list[tuple[Node[T], int]] = []
    rows = _rows(node.branches, room - indent)
    for row in rows:
        rail, x = bottom + DROP, left + indent
        label_height = max(branch.label_height for branch in row)
        for branch in row:
            bottom = max(bottom, place(branch, x, rail + label_height, room - indent))
            x += branch.unwrapped_width + GAP
            rails.append((branch, rail))
    node.x = (rows[0][0].x + rows[0][-1].x) // 2
    for branch, rail in rails:
        trunk = [] if branch in rows[0] else [(left, rail), (left, foot + DROP)]
        ending = [(node.centre, foot + DROP), (node.centre, foot)]
        branch.route = [(branch.centre, branch.y), (branch.centre, rail), *trunk, *ending]
    return bottom


def _rows(branches: list[Node[T]], room: int) -> list[list[Node[T]]]:
    rows: list[list[Node[T]]] = []
    free = 0
    for branch in branches:
        if branch.unwrapped_width > free:
            rows.append([])
            free = room
        rows[-1].append(branch)
        free -= branch.unwrapped_width + GAP
    return rows
