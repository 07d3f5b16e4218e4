"""A chain of owners is proved layer by layer: each by its register, or by a document of its own."""

from collections.abc import Iterator

from kyb.documents.checking import checked_document
from kyb.domain.customer.attachment import Attachment
from kyb.domain.customer.declaration import is_owner
from kyb.domain.customer.state import Customer
from kyb.domain.identity.people import same_person_name
from kyb.domain.run.ownership import SUBJECT, Ownership
from kyb.domain.run.party import Party
from kyb.domain.run.request import DeclaredParty
from kyb.ownership.graph import adjacency, reachable
from kyb.ownership.visit import share_a_name


def papers_for_each_layer(customer: Customer, document: Attachment, traced: Ownership) -> set[str]:
    """Their ids. None at all unless every layer is proved, and one of them by `document`."""
    read = {it.owned for it in traced.holdings if it.corroborated} - {it.party for it in traced.stops()}
    on_record = {name for it in traced.parties if it.id in read for name in (it.name, *it.other_names)}
    papers = set()
    for layer in _layers(customer):
        if layer.name.casefold() not in map(str.casefold, on_record):
            paper = next((it for it in (document, *reversed(customer.documents)) if _proves(it, layer)), None)
            if paper is None:
                return set()
            papers.add(paper.document_id)
    return papers if document.document_id in papers else set()


def looked_through(customer: Customer, traced: Ownership) -> list[Party]:
    """The register's holders that lead to a gap, and that the declaration passes over.

    One whose name is declared for somebody else, such as a person or a company elsewhere, keeps its gap.
    """
    held = adjacency((it.owner, it.owned) for it in traced.holdings if it.basis == "register")
    untraced = [gap.party for gap in traced.gaps] + [it.party for it in traced.ends if it.cause == "verified"]
    on_the_way = set(reachable(held, untraced)).intersection(held) - {SUBJECT}
    declared = tuple(entry.name for entry in customer.people if is_owner(entry) or entry.owns)
    holders = (party for party in traced.parties if party.id in on_the_way)
    return [party for party in holders if not share_a_name(declared, (party.name, *party.other_names))]


def undeclared_holders(customer: Customer, traced: Ownership) -> Iterator[str]:
    """A person who leads to a gap is a trustee or a nominee, or else has no name on record."""
    for_others = {holding.owner for holding in traced.holdings if holding.via}
    for party in looked_through(customer, traced):
        is_declared = any(same_person_name(entry.name, party.name) for entry in customer.people)
        if party.kind != "person" or (party.id in for_others and not is_declared):
            yield f"The register shows {party.name} as a holder, who is not declared as one."


def _proves(document: Attachment, layer: Customer) -> bool:
    """A list that names no company could be that of any layer."""
    checked = checked_document(layer, document)
    return checked.names_company and not checked.objections


def _layers(customer: Customer) -> Iterator[Customer]:
    """The customer and each organisation of which more is declared, as a customer with its direct holders."""
    bodies = {it.name.casefold(): it for it in customer.people if it.kind == "company"}
    direct: dict[str | None, list[DeclaredParty]] = {None: []}
    direct |= {name: [] for name, body in bodies.items() if body.ends or body.entity_kind}
    for entry in customer.people:
        owned = entry.owns.casefold() if entry.owns and entry.owns.casefold() in bodies else None
        plain = entry.model_copy(update={"owns": None, "entity_kind": None, "ends": None})
        direct.setdefault(owned, []).append(plain)
    for owned, people in direct.items():
        layer: dict[str, object] = {"people": tuple(people)}
        if owned:
            layer |= bodies[owned].model_dump(include={"name", "country", "number"}) | {"other_names": ()}
            layer |= {"entity_kind": bodies[owned].entity_kind or "company", "ends": bodies[owned].ends}
        yield customer.model_copy(update=layer)
