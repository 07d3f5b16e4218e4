"""The body of a route whose act needs nothing but what was sent."""

from kyb.customers import show
from kyb.customers.acts import Done, record, signed
from kyb.customers.find import stored_customer
from kyb.domain.actor import Actor
from kyb.domain.customer.entry import Act
from kyb.domain.customer.record import CustomerRecord
from kyb.domain.customer.review import NewAct


def act_on(actor: Actor, id: str, kind: type[Act], sent: NewAct, **fields: object) -> CustomerRecord:
    return show.after_act(do(actor, id, kind, sent, **fields).customer)


def do(actor: Actor, id: str, kind: type[Act], sent: NewAct, **fields: object) -> Done[Act]:
    """The act takes its fields from `sent`, by their names."""
    act = kind.model_validate({**dict(sent), **fields, **signed(actor)})
    return record(actor, stored_customer(id).customer_id, act, sent.last_entry)
