"""Control, which never multiplies: a company that is captured passes on its holdings whole."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kyb.ownership.stakes import Reading, WholeStake

Captures = Callable[[WholeStake, bool], bool]
"""Whether a combined stake captures a company. The flag is true on the reading that admits doubt."""


class Group(NamedTuple):
    members: set[str]
    """The founders, and every company that they capture."""
    stakes: dict[str, WholeStake]
    """What the members hold together, by company."""


def grow(reading: Reading, founders: Iterable[str], captures: Captures, subject: str) -> Group:
    """Grows outward from the founders, so that a loop cannot justify itself."""
    group = Group(set(founders), defaultdict(WholeStake))
    queue = list(group.members)
    while queue:
        # What the subject holds of its own holders must not come back as a stake in the subject.
        if (member := queue.pop()) == subject:
            continue
        for company, stake in reading.held.get(member, {}).items():
            together = group.stakes[company]
            together.shares += stake.shares
            together.votes += stake.votes
            together.board |= stake.board
            together.influence |= stake.influence or bool(stake.roles)
            together.consolidates |= stake.consolidates
            if company not in group.members and captures(together, reading.upper):
                group.members.add(company)
                queue.append(company)
    return group


def by_majority(stake: WholeStake, in_doubt: bool) -> bool:
    """Influence, a role in a trust and consolidated accounts suggest control, and do not prove it."""
    return stake.is_majority or (in_doubt and (stake.influence or stake.consolidates))
