"""Moves one customer in from an earlier system."""

from kyb.customers.acts import acts_for_two, record, signed
from kyb.customers.sequels import follow
from kyb.customers.start import import_run_id, import_waits, new_run, take_up_import
from kyb.customers.world import in_own_world
from kyb.domain.actor import Actor
from kyb.domain.customer.acts.importing import Imported
from kyb.domain.customer.entry import Act
from kyb.domain.customer.identity import subject_of
from kyb.domain.customer.imported import ImportReceipt, NewImport
from kyb.domain.customer.state import Customer
from kyb.domain.errors import Conflict
from kyb.domain.run.request import Request
from kyb.domain.value import digest
from kyb.storage import belonging, timeline, under_way
from kyb.storage.policies import current_policy


def import_customer(actor: Actor, sent: NewImport) -> ImportReceipt:
    """What kyb has already changes nothing, under whatever file's name and by whoever it is sent."""
    actor.require(Imported.role)
    sent.standing.require_past()
    request = in_own_world(sent.request).model_copy(update={"idempotency_key": None})
    key = digest(request.model_dump(mode="json"), sent.standing.model_dump(mode="json"))[:16]
    act = Imported(**signed(actor), key=key, request=request, standing=sent.standing, file=sent.file)
    customer = _customer_for(actor, request)
    customer_id = customer.customer_id
    if customer.status == "erased":
        raise Conflict("This customer has been erased, and an import does not bring it back.")
    is_repeat = customer.imported is not None and customer.imported.key == key
    if is_repeat or (customer.runs and not any(act.news_for(customer, current_policy()))):
        run_id = customer.latest_run_id if sent.dry_run or sent.awaits_documents else _resume(customer)
        return ImportReceipt(customer_id=customer_id, run_id=run_id, is_new=False)

    def admit(current: Customer) -> None:
        _refuse_during_another_check(current, act)
        _refuse_if_worked_on(current, act)
        _refuse_if_it_overrules(actor, current, act)

    def with_run(made: Imported, current: Customer) -> Imported:
        return made.model_copy(update={"run_id": import_run_id(customer_id, current.last_entry + 1)})

    if sent.dry_run:
        admit(customer)
        act.vet(customer, actor)
        return ImportReceipt(customer_id=customer_id, run_id=None, is_new=True)
    done = record(
        actor, customer_id, act, admit=admit, complete=with_run, defers_sequel=sent.awaits_documents
    )
    return ImportReceipt(customer_id=customer_id, run_id=done.entry.run_id, is_new=True)


def _resume(customer: Customer) -> str | None:
    """Starts the run of an import that has waited for its documents, or whose writer died."""
    if import_waits(customer):
        *_, entry = (it for it in timeline.acts(customer.customer_id) if isinstance(it, Imported))
        return follow(customer, entry)
    take_up_import(customer)
    return customer.latest_run_id


def _customer_for(actor: Actor, request: Request) -> Customer:
    if request.reference:
        return timeline.load(belonging.holder_of(request.reference, request.world))
    unstarted = new_run(actor, request, ("import",))
    return belonging.place_of_company(unstarted, belonging.claim_of(request, None)).customer


def _refuse_during_another_check(customer: Customer, act: Imported) -> None:
    """The row's approval would pass to the company that the customer is about to become."""
    if rival := under_way.read(customer.customer_id).rival_of(subject_of(act.request, None)):
        run_id, company = rival
        raise Conflict(f"Run {run_id} is checking {company.name} under this reference. Wait for it.")


def _refuse_if_worked_on(customer: Customer, act: Imported) -> None:
    """A file never overrules what a person has done in kyb, an earlier import included."""
    if any(isinstance(entry, Act) for entry in timeline.acts(customer.customer_id)):
        news = "; ".join(act.news_for(customer, current_policy()))
        raise Conflict(
            f"Customer {customer.reference or customer.customer_id} has been imported or worked on in kyb, "
            f"so it is left as it is. The row {news}. Make the change on the customer itself."
        )


def _refuse_if_it_overrules(actor: Actor, customer: Customer, act: Imported) -> None:
    """A file's dates prove nothing, and a new reference does not make another company."""
    demanded, cleared = acts_for_two(actor), act.standing.cleared_hits
    erases_by_itself = current_policy().retention.erase == "automatic"
    if customer.runs and act.standing.ended_on and erases_by_itself and "erase" in demanded:
        raise Conflict(
            "ended_on: it would bring forward the automatic erasure of kyb's own checks, and the policy "
            "wants two people for an erasure. Leave it blank."
        )
    if not (demanded or cleared):
        return
    in_its_world = customer.model_copy(update={"is_demo": act.request.is_demo})
    twins = belonging.twins(in_its_world, subject_of(act.request, None), with_news=False)
    for known in (customer, *twins) if customer.runs else twins:
        checked = f"kyb has checked this company already, as {known.reference or known.customer_id}"
        if any(judged.contradicts(match) for judged in cleared for match in known.true_matches):
            raise Conflict(f"{checked}, and the row clears a hit that is a true match there.")
        if ground := next((it for it in act.grounds(known) if it in demanded), None):
            raise Conflict(
                f"{checked}, and the policy wants two people for what the row would do ({ground}). "
                "Settle that in kyb, or import the row as an applicant with no cleared hits."
            )
