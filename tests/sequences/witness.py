"""What the rules are judged on: the API's replies, and what the test itself did to the world."""

import json
from datetime import datetime

from tests.sequences.cast import SUSPECTS
from tests.sequences.reading import entries, open_hits


class Broken(AssertionError):
    """One of the rules for a customer does not hold."""


def require(holds, rule):
    if not holds:
        raise Broken(rule)


class Witness:
    def __init__(self, office):
        self.office = office
        self.customers = {}
        """By id, as each was last seen."""
        self.changes = []
        """Those that the last step changed, each as a pair of before and after. A new one has no before."""
        self.runs = {}
        """The result of every run that is on a timeline, by id."""
        self.list_changed_at = office.clock.now()
        self.days = []
        """Each day that has ended, with the customers as they were then."""
        self._entries_seen = {}

    def look(self, at_all=False):
        """Reads again each customer whose timeline has grown."""
        written = self.office.written
        stale = [each for each in written if at_all or written[each] != self._entries_seen.get(each)]
        self._entries_seen = dict(written)
        with self.office.leaving_no_trace():
            for customer_id in stale:
                customer = self.office.customer(customer_id)
                self.changes.append((self.customers.get(customer_id), customer))
                self.customers[customer_id] = customer
                for entry in entries(customer, "run"):
                    if not self.runs.get(entry["run_id"], {}).get("finished_at"):
                        self.runs[entry["run_id"]] = self.office.result(entry["run_id"])

    @property
    def changed(self):
        return [self.customers[each] for each in {after["customer_id"]: None for _, after in self.changes}]

    def runs_of(self, customer):
        """Each run's entry and its result, oldest first. A dead writer may have left no result yet."""
        pairs = ((entry, self.runs[entry["run_id"]]) for entry in entries(customer, "run"))
        return [(entry, run) for entry, run in pairs if run["finished_at"]]

    def company_of(self, customer):
        """The number of the first company that a register identified for it."""
        return next((run["company"]["number"] for _, run in self.runs_of(customer) if run["company"]), None)

    def twins_of(self, customer):
        """The same company under other references."""
        company = self.company_of(customer)
        others = (each for each in self.customers.values() if each["customer_id"] != customer["customer_id"])
        return [other for other in others if company and self.company_of(other) == company]

    def last_named(self, customer):
        """When each suspect was last declared for this customer, or given by its register."""
        sightings = [(entry["at"], entry["people"]) for entry in entries(customer, "answer", "adoption")]
        sightings += ((entry["at"], entry.get("names")) for entry in entries(customer, "document"))
        for _, run in self.runs_of(customer):
            sightings.append(
                (run["created_at"], [run["request"], run["officers"], run["ownership"]["parties"]])
            )
        in_order = sorted(sightings, key=lambda sighting: time_of(sighting[0]))
        return {person: time_of(at) for at, seen in in_order for person in suspects_in(seen)}

    def ever_hit(self, customer):
        hits = (hit for _, run in self.runs_of(customer) for hit in open_hits(run))
        return suspects_in([hit["party_name"] for hit in hits])

    def cleared(self, customer):
        """The suspects for whom a clearance stands."""
        standing = {clearance["hit_id"] for clearance in customer["clearances"]}
        hits = (hit for _, run in self.runs_of(customer) for hit in run["screening"]["hits"])
        return suspects_in([hit["party_name"] for hit in hits if hit["id"] in standing])


def suspects_in(record):
    text = json.dumps(record).lower()
    return {person for person in SUSPECTS if person.name.split()[-1].lower() in text}


def time_of(text):
    return datetime.fromisoformat(text)
