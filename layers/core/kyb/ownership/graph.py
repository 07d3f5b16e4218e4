"""Searches of a directed graph. None of them recurses, since a chain may be thousands of links long."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

Edges = Mapping[str, Iterable[str]]
Path = tuple[str, ...]

MAX_PATHS = 10


def reachable(edges: Edges, starts: Iterable[str], seen: set[str] | None = None) -> list[str]:
    """Each node before those that it leads to, loops aside. Nodes in `seen` are passed over; it grows."""
    seen = set() if seen is None else seen
    finished: list[str] = []
    stack = [("", iter(starts))]
    while stack:
        following = next((node for node in stack[-1][1] if node not in seen), None)
        if following is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(following)
            stack.append((following, iter(edges.get(following, ()))))
    finished.pop()  # The nameless root above the starts.
    return list(reversed(finished))


def adjacency(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    edges: dict[str, list[str]] = {}
    for start, end in pairs:
        edges.setdefault(start, []).append(end)
    return edges


def reverse(edges: Edges) -> dict[str, list[str]]:
    return adjacency((end, start) for start, ends in edges.items() for end in ends)


def components(edges: Edges, starts: Iterable[str]) -> list[list[str]]:
    """The strongly connected components, each before those that it leads to (Kosaraju)."""
    order = reachable(edges, starts)
    rank = {node: position for position, node in enumerate(order)}
    back = reverse({node: edges.get(node, ()) for node in order})
    seen: set[str] = set()
    return [sorted(reachable(back, [node], seen), key=rank.__getitem__) for node in order if node not in seen]


class Paths:
    """A few paths from any node to one goal, taking each node's edges in the order given."""

    def __init__(self, edges: Edges, goal: str) -> None:
        # With the edges that close a loop left out, every step leads to the goal and no search is wasted.
        rank = {node: position for position, node in enumerate(reachable(reverse(edges), [goal]))}
        self._goal = goal
        self._onward = {
            node: [end for end in edges.get(node, ()) if rank.get(end, position) < position]
            for node, position in rank.items()
        }

    def starting_at(self, start: str) -> tuple[Path, ...]:
        return tuple(islice(self._all(start), MAX_PATHS))

    def _all(self, start: str) -> Iterator[Path]:
        path: list[str] = []
        stack = [(0, start)]
        while stack:
            depth, node = stack.pop()
            path[depth:] = [node]
            if node == self._goal:
                yield tuple(path)
            stack += [(depth + 1, end) for end in reversed(self._onward.get(node, [])[:MAX_PATHS])]
