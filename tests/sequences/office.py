"""What a firm's people do and see, all through the HTTP API. It keeps the story of what was done."""

import json
from dataclasses import dataclass
from urllib.parse import urlencode

from tests.sequences.cast import REGISTERED, declared
from tests.sequences.rig.stack import Stack

OPERATOR = None
"""Is not signed in, and so needs no second person."""
ANALYST, APPROVER, OTHER_APPROVER = "analyst", "approver", "other approver"
REASON = "Read in full."


@dataclass
class Reply:
    status: int
    body: dict

    @property
    def is_done(self):
        return self.status < 300 and not self.is_proposal

    @property
    def is_proposal(self):
        return self.status == 202 and "detail" in self.body

    @property
    def is_refused(self):
        return self.status >= 400

    def __getitem__(self, field):
        assert self.is_done, self.body
        return self.body[field]


class Office(Stack):
    def __init__(self, settings=None):
        super().__init__(REGISTERED, settings)
        self.story = []
        self.repeats = set()
        """The runs that "Check again" started. They are no new request from the company."""

    # ---- The API

    def call(self, method, path, by=OPERATOR, query=None, body=None):
        person = {"id": f"oidc:firm#{by}", "name": by, "roles": [str(by).split()[-1]]}
        event = {
            "version": "2.0",
            "routeKey": "$default",
            "rawPath": f"/v1/{path}",
            "rawQueryString": urlencode(query or {}),
            "queryStringParameters": query or {},
            "headers": {},
            "body": json.dumps(body or {}),
            "requestContext": {
                "domainName": "kyb.local",
                "stage": "$default",
                "http": {"method": method, "path": f"/v1/{path}"},
                "authorizer": {"lambda": person} if by else {"iam": {"userArn": "local:operator"}},
            },
        }
        answer = self.invoke("api", event)
        assert answer["statusCode"] < 500, f"{method} {path} failed: {answer['body']}"
        return Reply(answer["statusCode"], json.loads(answer["body"]))

    def get(self, path, **query):
        reply = self.call("GET", path, query=query)
        assert reply.is_done, reply.body
        return reply.body

    def post(self, path, by=OPERATOR, **body):
        shown = {name: value for name, value in body.items() if value and name not in ("reason", "fresh")}
        self.story.append(f"{by or 'operator'}: POST {path} {shown or ''}")
        reply = self.call("POST", path, by, body=body)
        self.story[-1] += f" -> {reply.status} {reply.body.get('detail') or reply.body.get('run_id') or ''}"
        return reply

    def customer(self, run_or_name):
        """Takes a run's result, a customer's id or a reference."""
        is_run = isinstance(run_or_name, dict)
        return self.get(f"customers/{run_or_name['customer_id'] if is_run else run_or_name}")

    def result(self, run_id):
        return self.get(f"runs/{run_id}")

    def queue(self):
        return {case["customer_id"]: case for case in self.get("cases")["cases"]}

    def events(self, kind):
        return [event["detail"] for event in self.bus.emitted if event["detail-type"] == kind]

    # ---- Runs

    def start(self, firm, reference=None, declaring=(), **request):
        about = {"name": firm.name, "country": firm.country, "number": firm.number, "reference": reference}
        return self.post("runs", **{"people": list(map(declared, declaring))} | about | request)["run_id"]

    def finish(self, run_id):
        self.drain()
        return self.result(run_id)

    def check(self, firm, reference=None, declaring=(), **request):
        return self.finish(self.start(firm, reference, declaring, **request))

    def repeat(self, customer):
        reply = self.post(f"customers/{customer['customer_id']}/runs", fresh=True)
        self.repeats.add(reply.body.get("run_id"))
        return reply

    def check_again(self, run):
        return self.finish(self.repeat(run)["run_id"])

    def choose(self, run, firm):
        """A correction is refused until it gives a reason."""
        [chosen] = (each["id"] for each in run["candidates"] if each["number"] == firm.number)
        reply = self.post(f"runs/{run['run_id']}/choice", candidate_id=chosen)
        if reply.is_refused:
            reply = self.post(f"runs/{run['run_id']}/choice", candidate_id=chosen, reason=REASON)
        return reply

    # ---- Acts

    def decide(self, run, decision, by=OPERATOR):
        return self.post(f"runs/{run['run_id']}/decisions", by, decision=decision, reason=REASON)

    def on_run(self, run, act, by=OPERATOR, **about):
        return self.post(f"runs/{run['run_id']}/{act}", by, reason=REASON, **about)

    def on_customer(self, customer, act, by=OPERATOR, **body):
        return self.post(f"customers/{customer['customer_id']}/{act}", by, reason=REASON, **body)

    def answer(self, customer, *people):
        return self.post(f"customers/{customer['customer_id']}/answers", people=list(people))

    def move_in(self, firm, reference=None, by=OPERATOR, people=(), **standing):
        request = {"name": firm.name, "country": firm.country, "number": firm.number, "reference": reference}
        request["people"] = list(people)
        return self.post(
            "imports", by, request=request, standing={"status": "active"} | standing, file="old.csv"
        )

    def attach(self, customer, content, name="owners.txt"):
        path = f"customers/{customer['customer_id']}"
        upload = self.post(f"{path}/uploads")
        if upload.is_refused:
            return upload
        self.buckets.objects[upload["url"]] = content.encode() if isinstance(content, str) else content
        return self.post(f"{path}/documents", upload_id=upload["upload_id"], name=name)

    # ---- Monitoring and the world outside

    def publish(self, *people, first_id=90001):
        """The list now holds just these. Each keeps one id, unless `first_id` renumbers the list."""
        self.story.append(f"the list holds {[person.name for person in people]}, from id {first_id}")
        self.outside.listed = {person: first_id + ord(person.name[0]) for person in people}
        self.refresh_lists()

    def monitor(self, route="passes", **body):
        # A row that is younger than this may not be in the index, and is screened in full.
        self.clock.advance(seconds=120)
        pass_id = self.post(f"monitoring/{route}", **body)["pass_id"]
        self.drain()
        return pass_id

    def wait(self, days):
        self.story.append(f"{days} days pass")
        self.clock.advance(days=days)
        self.refresh_lists()
