"""What happens outside: listings, filings, news, outages and time, and the passes that notice them."""

from dataclasses import replace

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from tests.sequences import rules
from tests.sequences.acts.base import Sequence, given_any, rarely
from tests.sequences.acts.checking import firms, people, references
from tests.sequences.cast import (
    ALDER,
    JERSEY,
    NELL,
    XAVER,
    YELENA,
    charged,
    filing_late,
    fined,
    owned_by,
    unreadable,
)
from tests.sequences.reading import entries, is_unattended
from tests.sequences.witness import require

FILINGS = {
    "its first owner": ALDER,
    "Xaver as its owner": owned_by(ALDER, XAVER),
    "Nell as its owner": owned_by(ALDER, NELL),
    "no owner": replace(ALDER, owners=[]),
    "a parent in Jersey": owned_by(ALDER, JERSEY),
    "late accounts": filing_late(ALDER),
}
NEWS = {
    "nothing": [],
    "a fine": [fined(ALDER)],
    "a charge": [charged(ALDER)],
    "an unreadable page": [unreadable(ALDER, "first")],
    "another unreadable page": [unreadable(ALDER, "second")],
}
lists = st.sampled_from([[], [XAVER], [XAVER], [XAVER, YELENA]])
filings, news = st.sampled_from([*FILINGS, "its first owner"]), st.sampled_from([*NEWS, "nothing", "nothing"])


def held(machine):
    return [customer for customer in machine.customers() if customer["held_since"]]


class World(Sequence):
    @initialize(listed=lists, filing=filings, story=news, firm=firms, reference=references, declaring=people)
    def begin(self, listed, filing, story, firm, reference, declaring):
        self.change_the_list(listed, is_renumbered=False)
        self.file(filing)
        self.report(story)
        self.office.start(firm, reference, declaring)
        self.finish_runs()

    @rule(listed=lists, is_renumbered=rarely)
    def change_the_list(self, listed, is_renumbered):
        self.office.publish(*listed, first_id=95001 if is_renumbered else 90001)
        self.witness.list_changed_at = self.office.clock.now()

    @rule(filing=filings)
    def file(self, filing):
        self.office.story.append(f"the register gives Alder {filing}")
        self.office.outside.register(FILINGS[filing])

    @rule(story=news)
    def report(self, story):
        self.office.story.append(f"a search for Alder finds {story}")
        self.office.outside.report(*NEWS[story])

    @rule(source=st.sampled_from(["companies_house", "tavily"]))
    def begin_or_end_an_outage(self, source):
        self.office.outside.down ^= {source}
        self.office.story.append(f"these are down: {sorted(self.office.outside.down)}")

    @rule(days=st.sampled_from([1, 40, 400, 800]))
    def let_time_pass(self, days):
        self.settle()
        self.witness.days.append((self.office.clock.now().date(), dict(self.witness.customers)))
        self.office.wait(days)

    @rule(recheck=st.booleans())
    def monitor(self, recheck):
        self.settle()
        self.office.monitor(recheck=recheck)
        self.hold((*rules.AFTER_EVERY_STEP, *rules.AFTER_A_PASS))

    @rule(filing=filings)
    def file_and_recheck(self, filing):
        self.file(filing)
        self.monitor(recheck=True)

    @given_any(held)
    @rule(dismiss=st.booleans())
    def release_held_cases(self, dismiss):
        self.settle()
        self.office.monitor("releases", reason="The register was asked.", dismiss=dismiss)
        self.hold(rules.AFTER_EVERY_STEP)
        dismissed = [each for each in self.customers() if each["timeline"][-1].get("dismissed")]
        if dismissed:
            self.monitor(recheck=False)
        for before in filter(is_unattended, dismissed):
            is_read = entries(self.customer_of(before), "run", after=before["last_entry"])
            require(is_read, "A customer whose held case was dismissed was not read at the next pass.")
