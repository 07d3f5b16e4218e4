"""Whether the cases that wait to be opened are news about customers, or a fault at a source."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from kyb.domain.book.passes import Tally
from kyb.domain.book.watch import HeldCase
from kyb.domain.run.monitoring_policy import MonitoringRules
from kyb.domain.value import Value

# A daily pass reads only a slice of the book, so a fault must be recognised within that slice too.
MOST_OF_THOSE_READ = 0.5


class Suspects(Value):
    counts: dict[str, int] = {}
    """The size of each group of cases that stays held."""
    is_news: bool = False
    """One of the groups began in this pass."""

    def keeps(self, hold: HeldCase, rules: MonitoringRules, at: datetime) -> bool:
        """A short outage is no work for a person, however few customers it touches."""
        is_short_outage = hold.kind == "outage" and at - hold.since < timedelta(days=rules.outage_days)
        return is_short_outage or group_of(hold) in self.counts


def group_of(hold: HeldCase) -> str:
    """A register serves one country, which may be a small part of the book."""
    return "change" if hold.kind == "change" else f"{hold.kind} {hold.country}"


def suspects(
    holds: Iterable[HeldCase], tally: Tally, rules: MonitoringRules, started_at: datetime
) -> Suspects:
    sizes, from_before = Counter[str](), Counter[str]()
    for hold in holds:
        sizes[group_of(hold)] += 1
        if hold.since < started_at:
            from_before[group_of(hold)] += 1

    def is_suspect(group: str, size: int) -> bool:
        if group != "change":
            read = tally.reads.get(group.partition(" ")[2], 0)
            return size >= rules.silence_least and size > rules.mass_change_share * read
        usual = min(rules.mass_change_share * tally.customers, MOST_OF_THOSE_READ * sum(tally.reads.values()))
        is_held_already = from_before[group] >= rules.mass_change_least
        return is_held_already or (size >= rules.mass_change_least and size > usual)

    counts = {group: size for group, size in sizes.items() if is_suspect(group, size)}
    least = {group: rules.mass_change_least if group == "change" else rules.silence_least for group in counts}
    return Suspects(counts=counts, is_news=any(from_before[group] < least[group] for group in counts))
