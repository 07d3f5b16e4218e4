"""A small book of real customers whose timelines have every kind of entry, made through the API."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from kyb_cli.monitoring import follow_pass
from kyb_local.demo import Article, Firm, Listed, Person, Stake, World, serve
from tests.support.documents import pdf
from tests.support.watching import NO_LIMITS, owner_managed

DAYS = 4
LISTED = Person("Tymur Olehovych Dravenko", "1970-04")
JERSEY = Firm("CORVANE TRUSTEES LIMITED", "990555", country="JE")
FIRMS = {
    "clean": owner_managed(1, "LARKHOLME BAKERY LTD", "Odile Brindlemere"),
    "sold": owner_managed(2, "TARNWICK FORGE LTD", "Hollis Varnacombe"),
    "held": owner_managed(3, "PELLIGREW CARTS LTD", "Marnie Oxenshaw"),
    "gap": replace(owner_managed(4, "SALTMARROW MARINE LTD", "Piers Wexholt"), owners=[Stake(JERSEY)]),
    "outage": owner_managed(5, "QUILLFEATHER INKS LTD", "Linnea Sorrowgate"),
    "finding": owner_managed(6, "GRIMSDYKE FREIGHT LTD", "Casper Thrupwold"),
    "late": owner_managed(
        7, "MOSSGARTH TILES LTD", "Ewan Dalrimmer", profile={"accounts": {"overdue": True}}
    ),
    "cleared": Firm("WRENHOLT LENSES LTD", "99000108", officers=[LISTED], owners=[Stake(LISTED)]),
    "proposed": owner_managed(9, "DUNMARROW GAMES LTD", "Tamsin Ashgrove", status="liquidation"),
    "rejected": owner_managed(10, "FENWRACK PRINT LTD", "Gideon Marlstone", status="dissolved"),
    "erased": owner_managed(11, "HOLLOWMERE TOYS LTD", "Ysolde Pennifold"),
    "chosen": owner_managed(12, "ASHVELLEN CONSULTING LTD", "Corwin Ashvellen"),
    "namesake": owner_managed(13, "ASHVELLEN CONSULTING LIMITED", "Isaura Kettleworth"),
    "birch": owner_managed(14, "BIRCHWHISTLE DAIRY LTD", "Anselm Thistlewick"),
    "alder": owner_managed(15, "ALDERQUOIT TOOLS LTD", "Perpetua Glassbrook"),
}
SOLD = replace(FIRMS["sold"], owners=[Stake(Person("Bram Ollivane"))])
NEWS = Article(
    FIRMS["finding"].name,
    "https://news.example/grimsdyke",
    "Fined",
    "GRIMSDYKE FREIGHT LTD was fined for fraud in England.",
)
FIRST_WORLD = World(list(FIRMS.values()), articles=[NEWS], listed=[Listed(LISTED)])
LAST_WORLD = replace(FIRST_WORLD, firms=[SOLD, *FIRMS.values()])
ANALYST = {"lambda": {"id": "oidc:team#analyst", "name": "analyst@firm.example", "roles": ["analyst"]}}
APPROVER = {"lambda": {"id": "oidc:team#approver", "name": "approver@firm.example", "roles": ["approver"]}}


@contextmanager
def served(stack, world):
    """One company's officers are never to be had."""
    with serve(world) as providers:
        providers.override("companies_house", 200, "<html>", path=f"{FIRMS['outage'].number}/officers")
        stack.configure(settings(providers))
        assert stack.invoke("refresh_lists", {"force": True}) == {"failed": []}
        yield providers


def settings(providers):
    sources = {"KYB_SOURCES": "companies_house,tavily,ofac_sdn", "KYB_RATE_LIMITS": NO_LIMITS}
    return providers.environment | sources


class Book:
    def __init__(self, stack):
        self.stack = stack

    def post(self, path, by=None, expect=(200, 201, 202), **body):
        reply = self.stack.api.post(f"/v1/{path}", json=body, extensions={"authorizer": by})
        assert reply.status_code in expect, reply.text
        assert self.stack.workflow.wait(30)
        return reply.json()

    def get(self, path, **query):
        return self.stack.client.get(f"/v1/{path}", **query)

    def check(self, name, /, **changes):
        firm = FIRMS[name]
        request = {"name": firm.name, "country": "GB", "number": firm.number, "reference": name}
        return self.get(f"runs/{self.post('runs', **request | changes)['run_id']}")

    def decide(self, run_id, decision="approve", **options):
        return self.post(f"runs/{run_id}/decisions", decision=decision, reason="Read in full.", **options)

    def recheck(self):
        follow_pass(self.stack.client, self.post("monitoring/passes", recheck=True)["pass_id"])
        assert self.stack.workflow.wait(30)

    def attach(self, reference, name, content):
        upload = self.post(f"customers/{reference}/uploads")
        self.stack.api.post(upload["url"], data=upload["fields"], files={"file": content}).raise_for_status()
        return self.post(f"customers/{reference}/documents", upload_id=upload["upload_id"], name=name)


def write_book(stack, clock):
    """Takes `DAYS` days."""
    book = Book(stack)
    with served(stack, FIRST_WORLD) as providers:
        book.check("sold")
        book.check("held")
        clock.advance(days=1)
        providers.world = LAST_WORLD
        providers.override("companies_house", 401, "No.", path=FIRMS["held"].number)
        book.recheck()
        runs = {name: book.check(name) for name in ("gap", "outage", "finding", "late", "cleared")}
        book.check("clean")
        book.check("birch", reference="mixed")
        clock.advance(days=1)
        _approvals(book, runs)
        _teamwork(book)
        _asking(book)
        clock.advance(days=1)
        _endings(book, settings(providers))
        book.decide(book.check("alder", reference="mixed")["run_id"])
        clock.advance(days=1)


def _approvals(book, runs):
    finding, hit = runs["finding"], runs["cleared"]
    about = {"finding_id": finding["research"]["findings"][0]["id"]}
    book.post(f"runs/{finding['run_id']}/dismissals", **about, reason="Another company.")
    book.post(f"runs/{finding['run_id']}/reinstatements", **about, reason="It is this one.")
    about = {"hit_id": hit["screening"]["hits"][0]["id"]}
    for act in ("clearances", "withdrawals", "clearances"):
        book.post(f"runs/{hit['run_id']}/{act}", **about, reason="Compared with the passport.")
    for reference in (*runs, "sold"):
        book.decide(book.get(f"customers/{reference}")["latest_run_id"])


def _teamwork(book):
    book.post("customers/clean/notes", text="Visited the shop.")
    book.post("customers/clean/rating", level="medium", reason="Much cash.")
    book.post("customers/clean/hold", reason="A court asked.")
    asked = book.check("chosen", number=None, name="Ashvellen Consulting")
    [own] = (each for each in asked["candidates"] if each["number"] == FIRMS["chosen"].number)
    book.post(f"runs/{asked['run_id']}/choice", candidate_id=own["id"])

    run_id = book.check("proposed")["run_id"]
    case_id = book.get("customers/proposed")["open_case_id"]
    book.post(f"cases/{case_id}/assignment", by=ANALYST, assignee="me")
    book.decide(run_id, by=ANALYST, expect=range(202, 500))
    [proposal] = book.get("customers/proposed")["proposals"]
    book.post(f"customers/proposed/proposals/{proposal['number']}/refusal", by=APPROVER, reason="Ask first.")
    book.decide(run_id, by=ANALYST, expect=range(202, 500))


def _asking(book):
    book.post("runs", name="Tannwäldner Holzbau GmbH", country="DE", reference="asked")
    book.post("customers/asked/link")
    book.post("customers/asked/link/revocation", reason="Sent to the wrong address.")
    token = book.post("customers/asked/link", message="Who owns it?")["token"]
    document = book.attach("asked", "owners.pdf", pdf("Gesellschafterliste", "Irmela Tannwald 100%"))
    book.attach("asked", "chart.txt", b"Irmela Tannwald holds 100% of the shares.\n")
    owner = {"name": "Irmela Tannwald", "roles": ["owner", "director"], "pct": 100, "birth_date": "1966-02"}
    book.post("link/answer", token=token, people=[owner])
    verification = {"document_id": document["document_id"], "reason": "The list names her."}
    book.post("customers/asked/verification", **verification)
    book.post("customers/asked/verification/withdrawal", reason="The list is not signed.")
    book.post("customers/asked/verification", **verification)


def _endings(book, environ):
    run_id = book.check("rejected")["run_id"]
    book.decide(run_id, "escalate")
    book.decide(run_id, "reject")
    book.check("namesake", reference="closed")
    book.post("customers/closed/closure", reason="They left.")

    book.check("erased")
    book.post("customers/erased/closure", reason="They left.")
    policy = book.stack.home / "policy.toml"
    policy.write_text('version = "brief"\n[retention]\nyears = 0')
    book.stack.configure(environ | {"KYB_POLICY": str(policy)})
    book.post("customers/erased/erasure", reason="They asked.")
    book.stack.configure(environ)
    policy.unlink()


def read_book(stack, today):
    """What the API says of each customer: now, and at the end of each day on which it was known."""
    book = Book(stack)
    days = [(today - timedelta(days=back)).isoformat() for back in range(DAYS, 0, -1)]
    listed = book.get("customers")["customers"] + book.get("customers", status="erased")["customers"]
    customers = {}
    for summary in listed:
        path = f"customers/{summary['customer_id']}"
        now = book.get(path)
        first_day = now["timeline"][0]["at"][:10]
        customers[now["reference"] or "erased"] = {
            "now": now,
            "as_of": {day: book.get(path, as_of=day) for day in days if day >= first_day},
        }
    return {"customers": customers, "cases": book.get("cases")["cases"]}
