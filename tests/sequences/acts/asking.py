"""Links, answers, documents and the verification of owners."""

from hashlib import sha256

from hypothesis import strategies as st
from hypothesis.stateful import rule

from kyb.customers.attach import follow_model
from kyb.documents import stored
from kyb.domain.customer.reading import Reading, Seen
from tests.sequences.acts.base import Sequence, given_any, pick, places, rarely
from tests.sequences.cast import NELL, XAVER, YELENA, owner
from tests.support.documents import PNG


def asked(machine):
    return [customer for customer in machine.customers() if customer["link"]]


def declaring(machine):
    return [customer for customer in machine.customers() if customer["people"]]


def documented(machine):
    return [customer for customer in machine.customers() if customer["documents"]]


def verified(machine):
    return [customer for customer in machine.customers() if customer["verification"]]


class Asking(Sequence):
    @given_any(Sequence.customers)
    @rule(place=places)
    def make_a_link(self, place):
        customer = pick(self.customers(), place)
        self.act(
            customer,
            lambda: self.office.post(f"customers/{customer['customer_id']}/link"),
            lambda it: it["link"],
        )

    @given_any(asked)
    @rule(place=places)
    def revoke_a_link(self, place):
        customer = pick(asked(self), place)
        self.act(
            customer, lambda: self.office.on_customer(customer, "link/revocation"), lambda it: not it["link"]
        )

    @given_any(Sequence.customers)
    @rule(place=places, person=st.sampled_from([NELL, XAVER, YELENA]), dies=rarely)
    def answer(self, place, person, dies):
        customer = pick(self.customers(), place)
        self.act(
            customer,
            lambda: self.office.answer(customer, owner(person)),
            lambda it: (
                person.name in [party["name"] for party in it["timeline"][-1].get("people", it["people"])]
            ),
            dies,
        )
        self.finish_runs()

    @given_any(declaring)
    @rule(place=places, despite=st.sampled_from(["Seen in the original.", None]), dies=rarely)
    def verify_against_a_document(self, place, despite, dies):
        customer = pick(declaring(self), place)
        text = "".join(f"{party['name']} holds 100% of the shares.\n" for party in customer["people"])
        document = self.act(customer, lambda: self.office.attach(customer, text), lambda it: it["documents"])
        if document.is_done:
            self.act(
                self.customer_of(customer),
                lambda: self.office.on_customer(
                    customer, "verification", document_id=document["document_id"], despite=despite
                ),
                lambda it: it["verification"],
                dies,
            )
            self.finish_runs()

    @given_any(Sequence.customers)
    @rule(place=places, person=st.sampled_from([NELL, XAVER, YELENA]), dies=rarely)
    def attach_a_list_of_holders(self, place, person, dies):
        customer = pick(self.customers(), place)
        text = f"Shareholder | Shares\n{person.name} | 100\nTotal | 100\n"
        is_known = any(each["sha256"] == sha256(text.encode()).hexdigest() for each in customer["documents"])
        if not is_known:
            self.act(customer, lambda: self.office.attach(customer, text), lambda it: it["documents"], dies)
            self.finish_runs()

    @given_any(Sequence.customers)
    @rule(place=places, person=st.sampled_from([NELL, XAVER, YELENA]))
    def attach_a_scan_in_which_a_model_sees_a_name(self, place, person):
        def show(customer_id, company, document):
            seen = Reading(seen=(Seen(name=person.name, holding="40%", page=1),))
            stored.store(customer_id, document.sha256, stored.Contents([], seen))
            return {person.name}, True

        customer = pick(self.customers(), place)
        # Bytes after a picture's end make it another document.
        scan = PNG + person.name.encode()
        document = self.act(
            customer, lambda: self.office.attach(customer, scan, "scan.png"), lambda it: it["documents"]
        )
        if document.is_done:
            self.office.story.append(f"a model sees {person.name} in it")
            follow_model(customer["customer_id"], document["document_id"], show)
            self.finish_runs()

    @given_any(documented)
    @rule(place=places, dies=rarely)
    def adopt_a_documents_holders(self, place, dies):
        customer = pick(documented(self), place)
        document_id = customer["documents"][-1]["document_id"]
        self.act(
            customer,
            lambda: self.office.post(
                f"customers/{customer['customer_id']}/adoption", document_id=document_id
            ),
            lambda it: any("owner" in party["roles"] for party in it["people"]),
            dies,
        )
        self.finish_runs()

    @given_any(verified)
    @rule(place=places, dies=rarely)
    def withdraw_a_verification(self, place, dies):
        customer = pick(verified(self), place)
        self.act(
            customer,
            lambda: self.office.on_customer(customer, "verification/withdrawal"),
            lambda it: not it["verification"],
            dies,
        )
        self.finish_runs()
