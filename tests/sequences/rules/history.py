"""An entry records its effects: the past never changes, and the sweep finishes what a dead writer left."""

from tests.sequences.reading import entries
from tests.sequences.witness import require


def the_past_stands(witness):
    for before, after in witness.changes:
        numbers = [entry["number"] for entry in after["timeline"]]
        require(numbers == list(range(1, after["last_entry"] + 1)), "A timeline has a gap.")
        if before and not entries(after, "erasure", after=before["last_entry"]):
            require(
                after["timeline"][: before["last_entry"]] == before["timeline"], "An entry was rewritten."
            )
            require(_cases(after)[: len(before["cases"])] == _cases(before), "A case was renumbered.")


def earlier_days_read_the_same(witness):
    for day, customers in witness.days:
        for customer_id, then in customers.items():
            if not entries(witness.customers[customer_id], "erasure"):
                now = witness.office.get(f"customers/{customer_id}", as_of=day.isoformat())
                require(_standing(now) == _standing(then), "An earlier day reads differently now.")


def all_that_follows_is_done(witness):
    office = witness.office
    customers = witness.customers.values()
    queued = {case["case_id"] for case in office.queue().values()}
    require(
        queued == {each["open_case_id"] for each in customers} - {None}, "The queue is not the open cases."
    )
    listed = {each["customer_id"]: each["status"] for each in office.get("customers")["customers"]}
    opened = {event["case_id"] for event in office.events("Case Opened")}
    decided = {event["run_id"] for event in office.events("Decision Recorded")}
    for customer in customers:
        if customer["status"] == "erased":
            continue
        require(listed.get(customer["customer_id"]) == customer["status"], "The list has an old status.")
        require(opened >= {case["case_id"] for case in customer["cases"]}, "A case was never announced.")
        for decision in entries(customer, "decision"):
            require(decision["run_id"] in decided, "A decision was never announced.")
        require(len(witness.runs_of(customer)) == len(entries(customer, "run")), "A run has no result.")
        for answer in entries(customer, "answer"):
            is_followed = entries(customer, "run", "closure", "decision", after=answer["number"])
            require(is_followed, "No run followed an answer.")


def _cases(customer):
    return [(case["case_id"], case["opened_at"]) for case in customer["cases"]]


def _standing(customer):
    rating = customer["rating"]["level"]
    return customer["status"], rating, customer["open_case_id"], _cases(customer), customer["timeline"]
