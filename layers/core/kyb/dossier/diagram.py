"""The ownership graph as boxes and arrows.

Each party's holders are drawn once, where it is nearest to the company. Where it holds something else as
well, or closes a loop, it gets a second box that points to the first.
"""

import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kyb.domain.run.kinds import kind
from kyb.domain.run.ownership import Holding, Ownership
from kyb.domain.run.party import Party
from kyb.domain.run.screening import Hit
from kyb.dossier.layout import BOX_WIDTH, Node, place
from kyb.ownership.wording import describe_holding

PAGE_WIDTH = 880
MARGIN = 8
PADDING = 10
LINE_HEIGHT = 15
FONT_SIZE = 12
# Owners stand above what they own, unless that would put the company off the screen.
TALLEST_UPRIGHT = 800
MAX_REPEATS = 300

_ENDS = {
    "listed": "Shares are listed",
    "no_owner": "No owner to register",
    "state": "State body",
    "declared": "Declared",
    "verified": "Verified",
    "small": "Too small to trace",
}


class Line(NamedTuple):
    text: str
    style: str


@dataclass(frozen=True)
class Box:
    party: Party
    lines: Sequence[Line]
    tooltip: str
    is_repeat: bool
    label: Sequence[str]
    """What the party holds in the box that its arrow points to."""
    is_declared: bool

    @property
    def tone(self) -> str:
        styles = {line.style for line in self.lines}
        return next((tone for tone in ("bad", "warn", "owner") if tone in styles), "plain")


@dataclass(frozen=True)
class Diagram:
    nodes: Sequence[Node[Box]]
    width: int
    height: int
    is_upright: bool
    links_left_out: int

    box_width, padding, line_height = BOX_WIDTH, PADDING, LINE_HEIGHT

    @property
    def fits_page(self) -> bool:
        """A wider diagram scrolls, since shrinking it would make it unreadable."""
        return self.width <= PAGE_WIDTH + 2 * MARGIN

    def top(self, node: Node[Box]) -> int:
        return self.height - node.y - node.height if self.is_upright else node.y

    def label_top(self, node: Node[Box]) -> int:
        if self.is_upright:
            return self.top(node) + node.height + MARGIN
        return node.y - MARGIN - len(node.content.label) * LINE_HEIGHT

    def points(self, node: Node[Box]) -> str:
        return " ".join(f"{x},{self.height - y if self.is_upright else y}" for x, y in node.route)


def draw(ownership: Ownership, open_hits: Sequence[Hit]) -> Diagram | None:
    if ownership.subject is None:
        return None
    root, links_left_out = _tree(ownership, ownership.subject, open_hits)
    height = place(root, MARGIN, MARGIN, PAGE_WIDTH) + MARGIN
    nodes = list(root.walk())
    width = max(node.x for node in nodes) + BOX_WIDTH + MARGIN
    return Diagram(nodes, width, height, height <= TALLEST_UPRIGHT, links_left_out)


def _tree(ownership: Ownership, subject: str, open_hits: Sequence[Hit]) -> tuple[Node[Box], int]:
    parties = {party.id: party for party in ownership.parties}
    holders: dict[str, dict[str, list[Holding]]] = defaultdict(lambda: defaultdict(list))
    for holding in ownership.holdings:
        holders[holding.owned][holding.owner].append(holding)

    def node(party: str, holdings: Sequence[Holding], repeat: str | None = None) -> Node[Box]:
        return _node(parties[party], holdings, list(_marks(party, ownership, open_hits)), repeat)

    root = node(subject, ())
    queue, drawn, repeats = [(root, {subject})], {subject}, 0
    for company, chain in queue:
        for owner, holdings in holders[company.content.party.id].items():
            if owner not in drawn:
                drawn.add(owner)
                company.branches.append(node(owner, holdings))
                queue.append((company.branches[-1], chain | {owner}))
            elif (repeats := repeats + 1) <= MAX_REPEATS:
                note = "Loop: holds its own holder" if owner in chain else "Also drawn elsewhere"
                company.branches.append(node(owner, holdings, note))
    return root, max(0, repeats - MAX_REPEATS)


def _marks(party: str, ownership: Ownership, open_hits: Sequence[Hit]) -> Iterator[tuple[Line, str]]:
    """What the box says of the party, each with the longer text for its tooltip."""
    for hit in open_hits:
        if hit.party == party:
            topic = {"sanction": "sanctions", "pep": "PEP", "other": "watchlist"}.get(
                hit.topic, hit.topic.replace("_", " ")
            )
            yield Line(f"{hit.status.title()} {topic} hit", "bad"), f"{hit.list}: {hit.matched_name}"
    for gap in ownership.gaps:
        if gap.party == party:
            yield Line(f"Gap: {gap.cause.replace('_', ' ')}", "warn"), gap.reason
    found = [it for owners in ownership.beneficial_owners.values() for it in owners if it.party == party]
    if found:
        is_certain = any(owner.verdict == "met" for owner in found)
        grounds = "; ".join(ground for owner in found for ground in owner.grounds)
        yield Line("Beneficial owner" if is_certain else "Possible beneficial owner", "owner"), grounds
    for end in ownership.ends:
        if end.party == party:
            stated = f": {end.stated.replace('_', ' ')}" if end.stated else ""
            yield Line(_ENDS[end.cause] + stated, "detail"), end.reason


def _node(
    party: Party, holdings: Sequence[Holding], marks: Sequence[tuple[Line, str]], repeat: str | None
) -> Node[Box]:
    title = kind(party.entity_kind).title if party.entity_kind else party.kind.title()
    detail = " ".join(filter(None, (title, party.country, party.number)))
    lines = [
        *(Line(text, "name") for text in _wrap(party.name, max_lines=3)),
        Line(repeat or _wrap(detail, max_lines=1)[0], "detail"),
        *dict.fromkeys(line for line, _ in marks),
    ]
    interests = dict.fromkeys(map(describe_holding, holdings))
    label = [text for interest in interests for text in textwrap.wrap(interest, 32, max_lines=2)]
    box = Box(
        party=party,
        lines=lines,
        tooltip="\n".join((party.name, *(detail for _, detail in marks))),
        is_repeat=repeat is not None,
        label=label,
        is_declared=all(holding.basis == "declared" for holding in holdings),
    )
    return Node(box, len(lines) * LINE_HEIGHT + 2 * PADDING, len(label) * LINE_HEIGHT + 2 * MARGIN)


def _wrap(text: str, max_lines: int) -> list[str]:
    """The reader's font is not known here, so widths are estimated, and each box clips its own text."""
    ems = [1.0 if unicodedata.east_asian_width(it) in "WF" else 0.72 if it.isupper() else 0.56 for it in text]
    columns = int((BOX_WIDTH - 2 * PADDING) / FONT_SIZE * len(ems) / sum(ems)) if ems else 1
    lines = textwrap.wrap(text, columns) or [""]
    if len(lines) > max_lines:
        lines[max_lines - 1 :] = [" ".join(lines[max_lines - 1 :])[: columns - 1] + "…"]
    return lines
