"""Works a table's shares out, and gives them only where its figures agree with a total."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from kyb.documents.figures import Figure, figures, is_whole
from kyb.documents.layout import Line
from kyb.documents.names import describes
from kyb.documents.rows import Row
from kyb.documents.tables import Table
from kyb.documents.vocabulary import says

Shares = list[Decimal]
"""A percentage for each row."""


@dataclass(frozen=True)
class Stated:
    """What a document says of the whole capital."""

    issued: list[Figure]
    totals: set[Decimal]
    """Those, and whatever it calls a total or a capital."""
    small: set[Decimal]
    """Any of these may be a share's nominal value."""

    @classmethod
    def by(cls, lines: Sequence[Line]) -> "Stated":
        issued, totals, small = [], set(), {Decimal(1)}
        for at, line in enumerate(lines):
            before = lines[at - 1].text[-60:] if at else ""
            for figure in figures(line.text):
                near = f"{before} {line.text[: figure.end + 30]}"[-150:]
                own = line.text[max(0, figure.start - 60) : figure.end + 30]
                if figure.unit == "money":
                    small.add(figure.value)
                if figure.unit != "percent" and says(near, "total", "issued", "capital"):
                    totals.add(figure.value)
                    if says(own if figure.unit else near, "issued") and not says(own, "authorised"):
                        issued.append(figure)
        return cls(issued, totals, small)

    def exceeds(self, sums: Sequence[Decimal]) -> bool:
        """Whether more was issued than any of these sums accounts for."""
        for unit in ("shares", "money"):
            most = max((figure.value for figure in self.issued if figure.unit == unit), default=0)
            values = self.small if unit == "money" else {Decimal(1)}
            if most > min(sums) and not any(each * value == most for each in sums for value in values):
                return not (unit == "shares" and max(sums) in self.totals and max(sums) > most)
        return False


@dataclass(frozen=True)
class _Column:
    heading: str
    figures: list[list[Figure]]
    """By row."""
    totals: set[Decimal]

    @property
    def values(self) -> list[Decimal]:
        return [sum((figure.value for figure in own), Decimal(0)) for own in self.figures]

    @property
    def sum(self) -> Decimal:
        return sum(self.values, Decimal(0))

    @property
    def all(self) -> list[Figure]:
        return [figure for own in self.figures for figure in own]

    @property
    def is_percent(self) -> bool:
        return any(figure.unit == "percent" for figure in self.all)


def holdings(table: Table) -> list[Row]:
    """The rows of present holders. A row with no name goes on from the one above, unless it adds them up."""
    kept: list[Row] = []
    for row in table.rows:
        if (
            row.is_total
            or row.has_left
            or describes(row.name, "not_shares")
            or (not row.name and _adds_up(row, kept))
        ):
            continue
        if row.name or not kept:
            kept.append(row)
        else:
            kept.append(Row(row.lines, kept[-1].name, row.figures, kept[-1].birth, is_nameless=True))
    return kept


def shares_of(table: Table, rows: list[Row], stated: Stated) -> Shares | None:
    columns = _columns(table, rows)
    # On a page, a name may stand at the middle of its rows, so a row without one could be the next holder's.
    loose = [at for at, row in enumerate(rows) if row.is_nameless and not row.lines[0].in_grid]
    percents = [column for column in columns if column.is_percent]
    amounts = [column for column in columns if not column.is_percent]
    if says(f"{table.title[-150:]} {table.headings[0].text}", "other_matter"):
        return None
    if loose and (not percents or any(column.values[at] for column in percents for at in loose)):
        return None
    if percents:
        return _by_percentage(percents, amounts, rows)
    is_selection = says(" ".join([table.title[-200:], *(cell.text for cell in table.headings)]), "selection")
    return _by_amount(amounts, stated, is_selection) if amounts else None


def percentages(table: Table, stated: Stated) -> Iterator[tuple[Row, float | None, float]]:
    """Each row with its holder's share, and its highest in any column. A list need state no total."""
    rows = holdings(table)
    columns = _columns(table, rows)
    printed = [column.values for column in columns if column.is_percent]
    sums = {column.sum for column in columns if len(rows) > 1}
    has_blank = any(it.is_nameless for it in rows) or any(it.value not in sums for it in table.lone_figures)
    is_list = says(f"{table.title} {table.headings[0].text}", "holder") and not has_blank
    complete = replace(stated, totals=stated.totals or {column.sum for column in columns if is_list})
    shares = shares_of(table, rows, complete) or (printed[0] if len(printed) == 1 else None)
    by_holder = _summed(shares, rows) if shares else {}
    classes = [it.values for it in columns if says(it.heading, "share_class") and not it.is_percent]
    measures = (
        [_summed(_in_percent([sum(it, Decimal(0)) for it in zip(*classes, strict=True)]), rows)]
        if classes
        else []
    )
    for at, heading in enumerate(table.headings):
        column = _Column(heading.text, [row.figures.get(at, []) for row in rows], set())
        if column.is_percent and not says(heading.text, "paid"):
            measures.append(_by_holder(column, rows))
        elif column.sum and says(heading.text, "votes"):
            measures.append(_summed(_in_percent(column.values), rows))
    for row in (*rows, *(row for row in table.rows if row.has_left)):
        highest = max((measure.get(row.name, 0) for measure in measures), default=0)
        yield row, float(by_holder.get(row.name, 0)) or None, round(float(highest), 2)


def _adds_up(row: Row, above: list[Row]) -> bool:
    def value(of: Row, column: int) -> Decimal:
        return sum((figure.value for figure in of.figures.get(column, ())), Decimal(0))

    return len(above) > 1 and any(
        value(row, at) == sum(value(each, at) for each in above) for at in row.figures
    )


def _columns(table: Table, rows: list[Row]) -> list[_Column]:
    held = {id(row.lines) for row in rows}
    others = [row for row in table.rows if id(row.lines) not in held and not row.has_left]
    columns = (
        _Column(
            heading.text,
            [row.figures.get(at, []) for row in rows],
            {figure.value for row in others for figure in row.figures.get(at, ())},
        )
        for at, heading in enumerate(table.headings)
        if not says(heading.text, "other_measure", "one_class") or _is_also_of_shares(heading.text)
    )
    return [column for column in columns if column.sum]


def _is_also_of_shares(heading: str) -> bool:
    """As is `% of shares and votes`."""
    return says(heading, "conjunction") and says(heading, "votes") and says(heading, "shares", "capital")


def _by_percentage(percents: list[_Column], amounts: list[_Column], rows: list[Row]) -> Shares | None:
    printed, *others = (_by_holder(column, rows) for column in percents)
    if any(other != printed for other in others):
        return None
    column = percents[0]
    together = [sum(values, Decimal(0)) for values in zip(*(each.values for each in amounts), strict=True)]
    counted = [each.values for each in amounts] + [together] * bool(amounts)
    rounding = min(figure.rounding for figure in column.all)
    if is_whole(column.all):
        exact = (_in_percent(values) for values in counted)
        fitting = (shares for shares in exact if _agree(shares, column.values, rows, rounding))
        return next(fitting, None) if amounts else column.values
    # A list of the largest holders has no row for the whole, but all its rows must imply the same one.
    if column.sum < 100 and 100 not in column.totals and len(column.all) > 1:
        implied = ([share * column.sum / 100 for share in _in_percent(values)] for values in counted)
        if any(_agree(shares, column.values, rows, rounding) for shares in implied):
            return column.values
    return None


def _by_amount(amounts: list[_Column], stated: Stated, is_selection: bool) -> Shares | None:
    """Several columns give the same shares, or else they are classes, whose sum is what counts."""
    amounts = [column for column in amounts if says(column.heading, "total")] or amounts
    first, *others = (_in_percent(column.values) for column in amounts)
    if any(other != first for other in others):
        together = [
            sum(values, Decimal(0)) for values in zip(*(each.values for each in amounts), strict=True)
        ]
        are_classes = all(says(each.heading, "share_class") and each.sum in each.totals for each in amounts)
        is_all = are_classes and not is_selection and not stated.exceeds([sum(together, Decimal(0))])
        return _in_percent(together) if is_all or sum(together) in stated.totals else None
    sums = [column.sum for column in amounts]
    if stated.exceeds(sums) or any(column.totals and column.sum not in column.totals for column in amounts):
        return None
    has_own_total = not is_selection and any(column.totals for column in amounts)
    is_issued = any(figure.value in sums for figure in stated.issued)
    return (
        first
        if has_own_total or is_issued or (not is_selection and stated.totals.intersection(sums))
        else None
    )


def _in_percent(values: list[Decimal]) -> Shares:
    total = sum(values)
    return [round(100 * value / total, 8) for value in values]


def _by_holder(column: _Column, rows: list[Row]) -> dict[str, Decimal]:
    return _summed(column.values, rows)


def _summed(values: Shares, rows: list[Row]) -> dict[str, Decimal]:
    summed = dict.fromkeys((row.name for row in rows), Decimal(0))
    for row, value in zip(rows, values, strict=True):
        summed[row.name] += value
    return summed


def _agree(shares: Shares, printed: Shares, rows: list[Row], rounding: Decimal) -> bool:
    """A holder's percentage may be printed once for all of its rows."""
    one, other = _summed(shares, rows), _summed(printed, rows)
    counts = Counter(row.name for row in rows)
    return all(abs(one[name] - other[name]) <= rounding * counts[name] for name in one)
