"""The ownership tree, and the legal tests beneath it."""

from collections import defaultdict, deque
from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from kyb.domain.run.kinds import kind
from kyb.domain.run.ownership import Holding, Ownership
from kyb.domain.run.screening import Hit
from kyb.ownership.wording import LAWS, describe_holding, pct_range
from kyb_cli.output import plain

# What a terminal can show. The JSON has everything.
_MAX_LINES = 300
_MAX_DEPTH = 12
_MAX_ASSOCIATES = 8

_STYLES = {"met": "bold red", "possible": "yellow", "unknown": "yellow", "not_met": "green"}


def ownership_view(ownership: Ownership, hits: Iterable[Hit] = ()) -> RenderableType:
    if ownership.subject is None:
        return Text("Ownership was not traced.", style="dim")
    notes = (plain(note, "dim") for note in ownership.notes)
    return Group(_tree(ownership, hits), Text(), _tests(ownership), *_associates(ownership), *notes)


def _associates(ownership: Ownership) -> list[Text]:
    own = ownership.names()
    others = dict.fromkeys(f"{it.name} ({it.connection})" for it in ownership.associates if it.id not in own)
    lines = [plain(f"Also screened: {other}", "dim") for other in list(others)[:_MAX_ASSOCIATES]]
    if len(others) > _MAX_ASSOCIATES:
        lines.append(Text(f"{len(others) - _MAX_ASSOCIATES} more were screened; see --json", style="dim"))
    return lines


def _tree(ownership: Ownership, hits: Iterable[Hit]) -> Tree:
    """Each party is expanded once, where it is nearest to the company."""
    names, marks = ownership.names(), _marks(ownership, hits)
    holders: dict[str, dict[str, list[Holding]]] = defaultdict(lambda: defaultdict(list))
    for holding in ownership.holdings:
        holders[holding.owned][holding.owner].append(holding)
    subject = str(ownership.subject)
    root = Tree(Text("\n").join([plain(names[subject], "bold"), *marks[subject]]), guide_style="dim")
    queue, drawn, lines = deque([(subject, root, 0)]), {subject}, 0
    while queue:
        company, branch, depth = queue.popleft()
        for position, (owner, holdings) in enumerate(holders[company].items()):
            if lines >= _MAX_LINES or depth >= _MAX_DEPTH:
                branch.add(Text(f"{len(holders[company]) - position} more; see --json", style="dim"))
                break
            lines += 1
            label = Text.assemble(plain(names[owner], "bold"), "  ", plain(_describe(holdings), "cyan"))
            if owner in drawn:
                branch.add(label.append("  (shown elsewhere)", style="dim"))
            else:
                drawn.add(owner)
                queue.append((owner, branch.add(Text("\n").join([label, *marks[owner]])), depth + 1))
    return root


def _marks(ownership: Ownership, hits: Iterable[Hit]) -> dict[str, list[Text]]:
    marks: dict[str, list[Text]] = defaultdict(list)
    for party in ownership.parties:
        if party.entity_kind:
            marks[party.id].append(Text(kind(party.entity_kind).title, style="dim"))
    for hit in hits:
        if hit.is_open:
            marks[hit.party].append(plain(f"{hit.status} hit on {hit.list}: {hit.matched_name}", "red"))
    for gap in ownership.gaps:
        marks[gap.party].append(plain(f"gap: {gap.reason}", "yellow"))
    for end in ownership.ends:
        marks[end.party].append(plain(end.reason, "yellow" if end.cause == "declared" else "green"))
    return marks


def _describe(holdings: list[Holding]) -> str:
    return ", ".join(dict.fromkeys(map(describe_holding, holdings)))


def _tests(ownership: Ownership) -> Table:
    names = ownership.names()
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for regime, owners in ownership.beneficial_owners.items():
        lines = [
            Text.assemble(
                plain(names[owner.party]),
                f", {pct_range(*pct)}" if (pct := ownership.effective_pct.get(owner.party)) else "",
                (f": {owner.verdict}", "green" if owner.verdict == "met" else "yellow"),
                (f" ({'; '.join(ground.partition(':')[0] for ground in owner.grounds)})", "dim"),
            )
            for owner in owners[:_MAX_LINES]
        ]
        nobody = "none found; the chain has gaps" if ownership.gaps else "none"
        table.add_row(LAWS[regime], Text("\n").join(lines) if lines else Text(nobody, style="dim"))
    if managers := [f"{manager.name}, {manager.role}" for manager in ownership.senior_managers]:
        table.add_row("Senior managers", Text("\n").join(map(plain, managers[:_MAX_LINES])))
    for sanctions, verdict in ownership.blocked.items():
        listed = dict.fromkeys(names[path[0]] for path in ownership.blocked_paths.get(sanctions, ()))
        through = plain(f" (listed: {', '.join(listed)})" if listed else "")
        table.add_row(
            f"Blocked, {sanctions.upper()}",
            Text.assemble((verdict.replace("_", " "), _STYLES[verdict]), through),
        )
    return table
