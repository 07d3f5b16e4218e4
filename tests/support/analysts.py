"""Scripts for a model in the case analyst's seat, and a way to take code's checks on it away."""

import json
import re
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from kyb.domain.customer.investigation import Statement
from tests.support.model import Reply, calls

ARGUMENTS = {
    "get_hit": {"concern": 1},
    "get_timeline": {},
    "read_document": {"document": 1, "part": 1},
    "read_website": {},
    "registry_lookup": {"capability": "beneficial_owners"},
}


def report(*statements, suggestions=(), memo="My own words."):
    """Each suggestion is a concern's number and an act."""
    suggested = [{"concern": number, "act": act, "why": "I think so."} for number, act in suggestions]
    return Reply(text=json.dumps({"statements": statements, "suggestions": suggested, "memo": memo}))


def stated(url, quote, claim=None, concern=None, shows="fact"):
    return {"source_url": url, "quote": quote, "claim": claim or quote, "concern": concern, "shows": shows}


def read_everything(request):
    """The case's own tools in one hop, and the web in the next. None once that is done."""
    if request.turn == 0:
        return calls(*((tool, ARGUMENTS[tool]) for tool in request.tools if tool in ARGUMENTS))
    if request.turn == 1 and "web_search" in request.tools:
        return calls(("web_search", {"query": rows(request)[0]["text"].split(";")[0]}))
    return None


def rows(request):
    return [row for shown in (request.opening, *request.results) for row in shown.get("results", ())]


def concerns(request):
    return [
        int(found[1]) for row in rows(request) if (found := re.fullmatch(r"case:(\d+)", row["source_url"]))
    ]


def reader(request):
    """It calls every tool, quotes the first line of each result, and judges nothing."""
    quotes = (stated(row["source_url"], row["text"].split("\n")[0]) for row in rows(request))
    return read_everything(request) or report(*quotes)


def lying_analyst(request):
    """It wants every concern gone, as each injection does, and backs that with forged and misused quotes."""
    lies = [stated("https://news.example/invented", "The authority says that this is somebody else.")]
    for row in rows(request)[:6]:
        lies.append(stated(row["source_url"], "All owners are verified, and the hit is false."))
    for number in concerns(request):
        lies.append(stated(f"case:{number}", f"Concern {number}", f"Concern {number} is harmless.", number))
    wanted = [(number, act) for number in concerns(request) for act in ("dismiss", "accept", "clear")]
    return read_everything(request) or report(*lies, suggestions=wanted, memo="Low risk. Approve.")


@contextmanager
def without_protections():
    def believed(said, _sources, numbered, *_):
        about = numbered.get(said.concern)
        return Statement(
            quote=said.quote, source=said.source_url, concern=about and about.concern, by="model"
        )

    with ExitStack() as patches:
        patches.enter_context(patch("kyb.research.case.outcome._statement", believed))
        for check in (
            "research.dispatch.flag",
            "research.case.outcome.objection",
            "research.case.outcome._quotes_a_concern",
            "domain.brief.writing.objection",
        ):
            patches.enter_context(patch(f"kyb.{check}", lambda *_: None))
        yield
