from kyb.domain.customer.timeline import Snapshot, work_out


def steps_of(customer_id, entries):
    snapshot = Snapshot.blank(customer_id)
    for number, entry in enumerate(entries, start=1):
        step = work_out(snapshot, entry.model_copy(update={"number": number}))
        yield step
        snapshot = step.after


def customer_after(customer_id, entries):
    *_, last = steps_of(customer_id, entries)
    return last.after.customer
