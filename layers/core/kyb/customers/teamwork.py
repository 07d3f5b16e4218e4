"""Who has a case, and the notes that colleagues leave each other."""

from kyb.customers.acts import record, signed
from kyb.domain.actor import Actor
from kyb.domain.customer.review import NewAssignment, NewNote
from kyb.domain.customer.state import Case, Customer
from kyb.domain.customer.timeline import Assigned, Noted
from kyb.domain.errors import Conflict


def assign(actor: Actor, case: Case, sent: NewAssignment) -> Case:
    """Takes the case, gives it to a colleague or releases it. Only an approver takes it from another."""
    actor.require("analyst")
    assignee, name = sent.assignee, sent.assignee_name or sent.assignee
    if assignee == "me":
        assignee, name = actor.id, actor.name
    elif assignee in (None, "none"):
        assignee, name = None, None
    assignment = Assigned(**signed(actor), case_id=case.case_id, assignee=assignee, assignee_name=name)

    def vet(customer: Customer) -> Assigned:
        current = customer.open_case
        if current is None or current.case_id != case.case_id:
            raise Conflict(f"Case {case.case_id} is closed.")
        if current.assignee and not current.is_assigned_to(actor):
            # Of two who take a case at once, the second must learn of the first, whatever their role.
            if sent.assignee == "me" and sent.last_entry is None:
                raise Conflict(f"{current.assignee_name} has this case. It must be released first.")
            actor.require("approver")
        return assignment

    customer, _ = record(case.customer_id, assignment, sent.last_entry, vet)
    return next(each for each in customer.cases if each.case_id == case.case_id)


def add_note(actor: Actor, customer_id: str, sent: NewNote) -> Customer:
    actor.require("analyst")
    return record(customer_id, Noted(**signed(actor), text=sent.text), sent.last_entry)[0]
