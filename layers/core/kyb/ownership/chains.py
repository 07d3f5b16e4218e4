"""Effective interest: multiply down every chain and add the chains, without listing them.

A party's interest is the sum of its holdings, each times the interest of the company held. Companies are
settled nearest first, and those that hold one another together, as a system of linear equations.
"""

from collections.abc import Collection, Mapping
from decimal import Decimal, localcontext
from operator import add, mul

from kyb.ownership.graph import components, reverse

ZERO, ONE, WHOLE = Decimal(0), Decimal(1), Decimal(100)

# Division in a loop need not end, so results are worked to many more digits than are kept.
_WORKING_DIGITS = 50
_KEPT = Decimal("1e-20")
_NEGLIGIBLE = Decimal("1e-24")
_UNBOUNDED = Decimal("1e30")
# Elimination is cubic in the size of a loop; beyond this, summing its rounds is faster.
_LARGEST_ELIMINATED = 40
_MAX_MULTIPLICATIONS = 3_000_000

Row = tuple[list[int], list[Decimal]]
"""What one member of a loop holds of the others: their positions, and the fractions."""


class Chains:
    def __init__(self, pct: Mapping[str, Mapping[str, Decimal]], *, upper: bool) -> None:
        """`pct` is by owner, then by company. `upper` says which way to err where a loop has no solution."""
        self._upper = upper
        self._held = {
            owner: {company: share / WHOLE for company, share in shares.items() if share}
            for owner, shares in pct.items()
        }
        self._holders = reverse(self._held)

    def interests_in(self, companies: Collection[str]) -> dict[str, Decimal]:
        """Each party's percentage of the companies, added together and capped at 100."""
        interest: dict[str, Decimal] = {}
        with localcontext(prec=_WORKING_DIGITS):
            for group in components(self._holders, companies):
                own = {party: ONE for party in group if party in companies}
                outside = [self._through(interest, party) + own.get(party, 0) for party in group]
                interest.update(zip(group, self._solve(group, outside), strict=True))
            return {party: (min(part, ONE) * WHOLE).quantize(_KEPT) for party, part in interest.items()}

    def _through(self, settled: dict[str, Decimal], party: str) -> Decimal:
        held = self._held.get(party, {})
        return sum((part * settled[company] for company, part in held.items() if company in settled), ZERO)

    def _solve(self, group: list[str], outside: list[Decimal]) -> list[Decimal]:
        if len(group) == 1 and group[0] not in self._held.get(group[0], ()):
            return outside
        position = {party: index for index, party in enumerate(group)}
        rows: list[Row] = []
        for party in group:
            inside = [company for company in self._held[party] if company in position]
            rows.append(([position[it] for it in inside], [self._held[party][it] for it in inside]))
        small = len(group) <= _LARGEST_ELIMINATED
        solution = _eliminate(rows, outside) if small else _sum_rounds(rows, outside, upper=self._upper)
        return solution or ([_UNBOUNDED] * len(group) if self._upper else outside)


def _eliminate(rows: list[Row], outside: list[Decimal]) -> list[Decimal] | None:
    """Gauss-Jordan on x = outside + rows·x. None where the loop holds all of itself, or more."""
    matrix = [[ZERO] * len(rows) + [constant] for constant in outside]
    for index, (line, row) in enumerate(zip(matrix, rows, strict=True)):
        line[index] = ONE
        for column, part in zip(*row, strict=True):
            line[column] -= part
    for index, line in enumerate(matrix):
        if (pivot := line[index]) < _NEGLIGIBLE:
            return None
        line[:] = [value / pivot for value in line]
        for other in matrix:
            if other is not line and (factor := other[index]):
                other[:] = [value - factor * unit for value, unit in zip(other, line, strict=True)]
    return [line[-1] for line in matrix]


def _sum_rounds(rows: list[Row], outside: list[Decimal], *, upper: bool) -> list[Decimal] | None:
    """Adds round after round of the loop (Gauss-Seidel) until the rest is known.

    Later rounds shrink no slower and no faster than the slowest and fastest member did in the last one
    (Collatz-Wielandt), so the rest lies between two geometric series. If the work runs out before the two
    agree, the outer one is taken, and the result is still a true bound.
    """
    nothing = [ZERO] * len(rows)
    total, added, bound = nothing, nothing.copy(), None
    for _ in range(max(100, _MAX_MULTIPLICATIONS // sum(len(columns) + 10 for columns, _ in rows))):
        earlier = added.copy()
        for index, (columns, parts) in enumerate(rows):
            added[index] = sum(map(mul, parts, map(added.__getitem__, columns)), outside[index])
        total, outside = list(map(add, total, added)), nothing
        if max(added) < _NEGLIGIBLE * _KEPT:
            return total
        if any(now and not then for now, then in zip(added, earlier, strict=True)):
            continue
        ratios = [now / then for now, then in zip(added, earlier, strict=True) if then]
        if min(ratios) >= ONE - _NEGLIGIBLE:
            return None
        if max(ratios) < ONE:
            least, most = (ratio / (ONE - ratio) for ratio in (min(ratios), max(ratios)))
            bound = [
                so_far + last * (most if upper else least) for so_far, last in zip(total, added, strict=True)
            ]
            if (most - least) * max(added) < _NEGLIGIBLE:
                break
    return bound or (None if upper else total)
