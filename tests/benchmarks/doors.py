"""Each feature through each interface: `python -m tests.benchmarks.doors`.

The small input is a company with one director in an empty book. The large one has 100 directors, and a book
of 5,000. Providers answer at once. Each time is the median of five, by the clock, in a process that is warm.
"""

import statistics
import tempfile
import time
import uuid
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random

import mcp
from anyio.from_thread import start_blocking_portal

from kyb.api.client import path
from kyb.api.documents import attach_file
from kyb_cli.assistant.server import make_server
from kyb_cli.main import collect_garbage_rarely
from kyb_console.application import make_application
from kyb_console.desk import Desk
from kyb_local.demo import Listed, Person, World
from tests.benchmarks.book import invented_name, load_book
from tests.support.acme import ACME, REQUEST
from tests.support.stack import Stack
from tests.support.watching import NO_LIMITS
from tests.support.world import inhabit

SIZES = {"small": (1, 0), "large": (100, 5000)}
TURNS = 5
LISTED = Person("Radomir Velkazhny", "1961-08")


@contextmanager
def assistant(client):
    with start_blocking_portal() as portal:
        connecting = mcp.Client(make_server(client, is_demo=False))
        with portal.wrap_async_context_manager(connecting) as connected:

            def call(tool, **arguments):
                reply = portal.call(connected.call_tool, tool, arguments)
                assert not reply.is_error, reply.content

            yield call


def features(stack, tool, lines):
    """Each feature and interface, with what does it once."""
    client, web = stack.client, make_application(Desk(stack.client), "key").test_client()
    run = client.run(REQUEST | {"reference": "a"})
    run_id, customer_id = run.run_id, run.customer_id
    case_id = client.customer("a").open_case_id

    def page(address):
        assert web.get(address).status_code == 200

    def form(address, **fields):
        reply = web.post(address, data=fields | {"form_key": uuid.uuid4().hex})
        assert reply.status_code == 303, reply.text
        return reply.location

    def check_by_event():
        assert stack.put_event(REQUEST | {"reference": "a"})
        assert stack.workflow.wait()

    def check_in_the_console():
        address = form("/new", **REQUEST, reference="a")
        assert stack.workflow.wait()
        page(address)

    def attach():
        attach_file(client, "a", "holders.txt", "\n".join([uuid.uuid4().hex, *lines]).encode())
        assert stack.workflow.wait()

    return {
        ("Read a run", "API"): lambda: client.result(run_id),
        ("Read a run", "console"): lambda: page(f"/runs/{run_id}"),
        ("Read a run", "MCP"): lambda: tool("get_run", run_id=run_id),
        ("Read a customer", "API"): lambda: client.customer("a"),
        ("Read a customer", "console"): lambda: page(f"/customers/{customer_id}"),
        ("Read a customer", "MCP"): lambda: tool("get_customer", customer="a"),
        ("Read a case", "API"): lambda: client.get(path("cases", case_id)),
        ("Read a case", "console"): lambda: page(f"/cases/{case_id}"),
        ("Read the queue", "API"): lambda: client.get(path("cases")),
        ("Read the queue", "console"): lambda: page("/"),
        ("Read the queue", "MCP"): lambda: tool("list_cases"),
        ("Screen a name", "API"): lambda: client.post(path("screenings"), name=LISTED.name),
        ("Screen a name", "MCP"): lambda: tool("screen_name", name=LISTED.name),
        ("List the sources", "API"): client.sources,
        ("List the sources", "console"): lambda: page("/sources"),
        ("List the sources", "MCP"): lambda: tool("list_sources"),
        ("Add a note", "API"): lambda: client.post(path("customers", "a", "notes"), text=uuid.uuid4().hex),
        ("Add a note", "console"): lambda: form(f"/customers/{customer_id}/notes", text=uuid.uuid4().hex),
        ("Export a dossier", "API"): lambda: client.export(run_id, "html"),
        ("Export a bundle", "API"): lambda: client.export(run_id, "bundle"),
        ("Brief a case", "API"): lambda: client.investigate("a"),
        ("Brief a case", "MCP"): lambda: tool("investigate", customer="a"),
        ("Check a company", "API"): lambda: client.run(REQUEST | {"reference": "a"}),
        ("Check a company", "console"): check_in_the_console,
        ("Check a company", "MCP"): lambda: tool("check_company", **REQUEST, reference="a"),
        ("Check a company", "event"): check_by_event,
        ("Attach a document", "API"): attach,
    }


def median_s(do):
    def once():
        started = time.monotonic()
        do()
        return time.monotonic() - started

    once()
    return statistics.median(once() for _ in range(TURNS))


def measure(directors, customers):
    rng = Random(1)
    others = [Person(invented_name(rng, "person"), "1975-03") for _ in range(directors - 1)]
    world = World([replace(ACME, officers=[LISTED, *others])], listed=[Listed(LISTED)])
    with tempfile.TemporaryDirectory() as home, Stack(Path(home)) as stack:
        if customers:
            load_book(stack, customers)
        with inhabit(stack, world, KYB_RATE_LIMITS=NO_LIMITS), assistant(stack.client) as tool:
            lines = [f"Director: {person.name}" for person in others]
            return {door: median_s(do) for door, do in features(stack, tool, lines).items()}


def main():
    collect_garbage_rarely()
    small, large = (measure(*size) for size in SIZES.values())
    print(f"{'Seconds':30}", *(f"{size:>7}" for size in SIZES))
    for feature, interface in small:
        print(f"{feature:20}{interface:10} {small[feature, interface]:7.3f} {large[feature, interface]:7.3f}")


if __name__ == "__main__":
    main()
