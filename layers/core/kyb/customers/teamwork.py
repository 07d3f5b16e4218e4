"""Who has a case."""

from kyb.customers.acts import record, signed
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.team import Assigned
from kyb.domain.customer.sent import NewAssignment
from kyb.domain.customer.state import Customer
from kyb.domain.customer.summary import Case
from kyb.domain.errors import Conflict


def assign(actor: Actor, case: Case, sent: NewAssignment) -> Case:
    """Takes the case, gives it to a colleague or releases it. Only an approver takes it from another."""
    assignee, name = sent.assignee, sent.assignee_name or sent.assignee
    if assignee == "me":
        assignee, name = actor.id, actor.name
    elif assignee in (None, "none"):
        assignee, name = None, None
    assignment = Assigned(**signed(actor), case_id=case.case_id, assignee=assignee, assignee_name=name)

    def admit(customer: Customer) -> None:
        """Of two who take a case at once, the second must learn of the first, whatever their role."""
        current = customer.open_case
        takes_it_unseen = sent.assignee == "me" and sent.last_entry is None
        if takes_it_unseen and current and current.assignee and not current.is_assigned_to(actor):
            raise Conflict(f"{current.assignee_name} has this case. It must be released first.")

    return record(actor, case.customer_id, assignment, sent.last_entry, admit=admit).customer.case or case
