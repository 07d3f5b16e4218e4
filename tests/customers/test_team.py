"""Roles, four eyes and sharing the work."""

import pytest

from kyb.api.client import path
from kyb.api.routes import all_areas
from kyb.domain.actor import ROLES
from kyb.domain.errors import AwaitsSecondPerson, Conflict, Forbidden
from kyb_local.demo import Listed, World
from tests.support.acme import ACME, REQUEST
from tests.support.people import signed_in
from tests.support.world import inhabit

WHY = {"reason": "Because."}
# Each route that changes something: the least role that may, and a body that is well formed.
WRITES = {
    "/v1/runs/{id}/clearances/batch": ("analyst", {"hit_ids": ["h-absent"], **WHY}),
    "/v1/customers/{id}/refusals": ("analyst", {"proposals": [1], **WHY}),
    "/v1/sources/probes": ("analyst", {}),
    "/v1/runs": ("analyst", REQUEST),
    "/v1/runs/{id}/choice": ("analyst", {"candidate_id": "1"}),
    "/v1/runs/{id}/decisions": ("analyst", {"decision": "approve", **WHY}),
    "/v1/runs/{id}/clearances": ("analyst", {"hit_id": "h-1", **WHY}),
    "/v1/runs/{id}/withdrawals": ("analyst", {"hit_id": "h-1", **WHY}),
    "/v1/runs/{id}/dismissals": ("analyst", {"finding_id": "f-1", **WHY}),
    "/v1/runs/{id}/reinstatements": ("analyst", {"finding_id": "f-1", **WHY}),
    "/v1/runs/{id}/exports": ("viewer", {"format": "bods"}),
    "/v1/customers/{id}/runs": ("analyst", {}),
    "/v1/customers/{id}/closure": ("analyst", WHY),
    "/v1/customers/{id}/erasure": ("analyst", WHY),
    "/v1/customers/{id}/exports": ("viewer", {"format": "html"}),
    "/v1/customers/{id}/hold": ("analyst", WHY),
    "/v1/customers/{id}/rating": ("analyst", {"level": "high", **WHY}),
    "/v1/customers/{id}/notes": ("analyst", {"text": "Rang them."}),
    "/v1/customers/{id}/proposals/{number}/confirmation": ("approver", WHY),
    "/v1/customers/{id}/proposals/{number}/refusal": ("analyst", WHY),
    "/v1/customers/{id}/uploads": ("analyst", {}),
    "/v1/customers/{id}/documents": ("analyst", {"upload_id": "0" * 32, "name": "a.txt"}),
    "/v1/customers/{id}/link": ("analyst", {}),
    "/v1/customers/{id}/link/revocation": ("analyst", WHY),
    "/v1/customers/{id}/answers": ("analyst", {}),
    "/v1/customers/{id}/adoption": ("analyst", {"document_id": "d-1"}),
    "/v1/customers/{id}/verification": ("analyst", {"document_id": "d-1", **WHY}),
    "/v1/customers/{id}/verification/withdrawal": ("analyst", WHY),
    "/v1/cases/{id}/assignment": ("analyst", {"assignee": "me"}),
    "/v1/customers/{id}/reference": ("analyst", {"to": "other", **WHY}),
    "/v1/policy": ("approver", {"text": "[", **WHY}),
    "/v1/policy/previews": ("analyst", {"text": 'version = "a"'}),
    "/v1/rebuilds": ("approver", {}),
    "/v1/runs/{id}/true-matches": ("analyst", {"hit_id": "h-1", **WHY}),
    "/v1/runs/{id}/true-matches/batch": ("analyst", {"hit_ids": ["h-1"], **WHY}),
    "/v1/customers/{id}/lifting": ("analyst", WHY),
    "/v1/customers/{id}/investigations": ("analyst", {}),
    "/v1/imports": ("approver", {"request": REQUEST, "standing": {"status": "applicant"}, "file": "a.csv"}),
    "/v1/list-uploads": ("approver", {}),
    "/v1/lists/{name}/editions": ("approver", {"upload_id": "0" * 32}),
    "/v1/lists/{name}/removal": ("approver", {}),
    "/v1/screenings": ("viewer", {"name": "Ada Quillon"}),
    "/v1/monitoring/passes": ("analyst", {}),
    "/v1/monitoring/releases": ("approver", WHY),
    "/v1/acceptances": ("analyst", {"case_ids": ["k-1"], **WHY}),
}


class _Ids(dict):
    def __missing__(self, _):
        return "1"


def test_every_route_admits_its_role_and_those_above_and_nobody_else(stack):
    run_id = stack.run(REQUEST | {"reference": "one"}).run_id
    ids = {"runs": run_id, "customers": "one", "cases": stack.client.customer("one").open_case_id}
    admitted, expected = {}, {}
    for method, route in (route for area in all_areas() for route in area.answers):
        if route.startswith("/v1/link/"):  # A link's token takes the place of a role.
            continue
        least, body = ("viewer", None) if method == "GET" else WRITES[route]
        address = route.format_map(_Ids(id=ids.get(route.split("/")[2])))
        address += "?person=Ada" if route == "/v1/list-entries" else ""
        statuses = {
            roles: signed_in(stack, "ann", *roles).exchange(method, address, json=body).status_code
            for roles in [(), *((role,) for role in ROLES)]
        }
        assert max(statuses.values()) < 500, route
        admitted[method, route] = [roles for roles, status in statuses.items() if status != 403]
        expected[method, route] = [(role,) for role in ROLES[ROLES.index(least) :]]
    assert stack.workflow.wait()
    assert admitted == expected


def check(stack, listed=(), **settings):
    with inhabit(
        stack, World([ACME], listed=list(listed)), KYB_SOURCES="companies_house,ofac_sdn", **settings
    ):
        return stack.run(REQUEST | {"reference": "one"})


def confirm(client, number):
    return client.post(path("customers", "one", "proposals", str(number), "confirmation"), **WHY)


def test_clearing_a_confirmed_hit_takes_a_second_person_who_is_an_approver(stack):
    result = check(stack, [Listed(ACME)])
    ann, bob, eve = (
        signed_in(stack, *who) for who in [("ann", "approver"), ("bob", "analyst"), ("eve", "approver")]
    )
    for _ in range(2):
        with pytest.raises(AwaitsSecondPerson, match="proposal 2"):
            ann.clear(result.run_id, result.screening.hits[0].id, "A typing error in the list.")
    assert [each["reference"] for each in eve.get("/v1/proposals")["customers"]] == ["one"]
    with pytest.raises(Forbidden, match="someone else"):
        confirm(ann, 2)
    with pytest.raises(Forbidden, match="approver"):
        bob.clear(result.run_id, result.screening.hits[0].id, "I agree.")
    assert eve.customer("one").clearances == ()

    assert confirm(eve, 2) == confirm(eve, 2)
    [clearance] = eve.customer("one").clearances
    assert (clearance.proposed_by_name, clearance.by_name) == ("ann", "eve")
    assert eve.get("/v1/proposals")["customers"] == []


def test_with_sign_in_on_no_caller_overturns_a_rejection_alone_and_a_new_run_voids_the_proposal(stack):
    run_id = check(stack, KYB_OIDC_ISSUER="https://issuer.example").run_id
    stack.client.decide(run_id, "reject", "Forged papers.")
    with pytest.raises(AwaitsSecondPerson, match="overturn_rejection"):
        stack.client.decide(run_id, "approve", "They were real.")
    check(stack)
    with pytest.raises(Conflict, match="voided"):
        confirm(signed_in(stack, "eve", "approver"), 3)
    assert stack.client.customer("one").status == "rejected"


def test_a_case_is_taken_once_and_an_escalated_one_is_an_approvers(stack):
    run_id = stack.run(REQUEST | {"reference": "one"}).run_id
    ann, bob = signed_in(stack, "ann", "analyst"), signed_in(stack, "bob", "analyst")
    assignment = path("cases", ann.customer("one").open_case_id, "assignment")

    def queues():
        return [
            len(list(who.cases(assignee=whose))) for who, whose in [(ann, "me"), (bob, "me"), (bob, "none")]
        ]

    ann.post(assignment, assignee="me")
    with pytest.raises(Conflict, match="ann has this case"):
        bob.post(assignment, assignee="me")
    assert queues() == [1, 0, 0]
    ann.post(assignment, assignee="bob")
    assert queues() == [0, 1, 0]
    bob.post(assignment)
    assert queues() == [0, 0, 1]

    ann.decide(run_id, "escalate", "Unsure.")
    with pytest.raises(Forbidden):
        ann.decide(run_id, "reject", "Sure now.")


def test_where_a_person_accepts_every_customer_clear_cases_are_approved_in_bulk(stack, tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text('[decisions]\nacceptance = "person"\n[retention]\nyears = 7\n')
    result = check(stack, KYB_POLICY=str(policy))
    stack.run({"name": "Nowhere Ltd", "country": "JP"})
    assert (result.assessment.outcome, stack.client.customer("one").status) == ("clear", "applicant")
    unclear, clear = (case.case_id for case in stack.client.cases())
    seen = {clear: stack.client.customer("one").last_entry}
    stack.client.post(path("customers", "one", "notes"), text="Wait for my call.")
    done = stack.client.post("/v1/acceptances", case_ids=[clear], last_entries=seen, **WHY)
    assert "has changed since you looked" in done["refused"][clear]
    seen[clear] += 1
    for _ in range(2):
        done = stack.client.post("/v1/acceptances", case_ids=[unclear, clear], last_entries=seen, **WHY)
        assert (done["approved"], list(done["refused"])) == ([clear], [unclear])
    assert stack.client.post("/v1/acceptances", case_ids=[clear], reason="Another.")["approved"] == []
    assert stack.client.customer("one").status == "active"

    closed = stack.client.post(path("customers", "one", "closure"), **WHY)
    assert int(closed["retain_until"][:4]) == int(closed["ended_on"][:4]) + 7
