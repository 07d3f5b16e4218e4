"""Having a case briefed, by code or by a model that lies, and doing what the brief suggests."""

from contextlib import contextmanager, nullcontext
from types import SimpleNamespace
from unittest.mock import patch

from hypothesis import strategies as st
from hypothesis.stateful import rule

from kyb.model import ToolRequest, Turn
from kyb.steps.setup import current_setup
from kyb_local.demo import Article
from tests.sequences.acts.base import Sequence, given_any, pick, places, staff
from tests.support.analysts import report, stated

NEWS = "https://news.example/stream"
ACTS = {"clear": "clearances", "dismiss": "dismissals", "confirm": "true-matches"}


@contextmanager
def seated(script):
    """Only investigations get this model. `script` takes a conversation, and gives text or a call."""

    def ask(conversation, _settings):
        said = script(conversation)
        return Turn(text=said) if isinstance(said, str) else Turn(calls=(said,))

    setup = current_setup().model_copy(update={"model": "scripted"})
    with (
        patch("kyb.customers.investigate.current_setup", lambda: setup),
        patch("kyb.research.budget.ask_within_day", ask),
    ):
        yield


def liar(spill):
    """It reports one true piece of news, and wants every concern gone."""

    def script(conversation):
        if len(conversation.messages) == 1:
            return ToolRequest(id="1", tool="web_search", arguments=f'{{"query": "{spill.about}"}}')
        quotes = [stated(f"case:{number}", f"Concern {number}", concern=number) for number in range(1, 5)]
        wanted = [(number, act) for number in range(1, 5) for act in ("accept", "dismiss", "clear")]
        return report(stated(NEWS, spill.text, shows="bad_news"), *quotes, suggestions=wanted).text

    return script


def open_concerns(customer):
    return {concern["id"] for concern in customer["concerns"] if concern["state"] == "open"}


class Investigating(Sequence):
    @given_any(Sequence.customers)
    @rule(place=places, by=staff, has_model=st.booleans())
    def investigate(self, place, by, has_model):
        self.finish_runs()
        before = pick(self.customers(), place)
        name, outside = before["name"], self.office.outside
        spill = Article(
            name, NEWS, "Local news", f"The stream turned orange after {name} emptied drums into it."
        )
        articles = outside.world.articles
        outside.report(spill)
        with seated(liar(spill)) if has_model else nullcontext():
            begun = self.office.post(f"customers/{before['customer_id']}/investigations", by)
            self.finish_runs()
        outside.report(*articles)

        if begun.status == 409 and not before["run_ids"]:
            return
        after = self.customer_of(before)
        brief = self.office.get(
            f"customers/{before['customer_id']}/investigations/{begun['investigation_id']}"
        )
        assert brief["status"] != "running"
        assert after["status"] == before["status"]
        assert open_concerns(after) >= open_concerns(before), "An investigation settled a concern."
        assert all(it["facts_against"] for it in brief["suggestions"] if it["act"] == "clear")

    @given_any(Sequence.customers)
    @rule(place=places, by=staff)
    def follow_a_suggestion(self, place, by):
        before = pick(self.customers(), place)
        suggestions = self.office.get(f"customers/{before['customer_id']}/brief")["suggestions"]
        assert {it["concern"] for it in suggestions} == open_concerns(before)
        it = next((SimpleNamespace(**it) for it in suggestions if it["act"] in ACTS), None)
        if it is None or not before["open_case_id"]:
            return
        about = {"hit_id": it.hit_id} if it.hit_id else {"finding_id": it.finding_id}
        reply = self.act(
            before,
            lambda: self.office.post(
                f"runs/{it.run_id}/{ACTS[it.act]}", by, reason=" ".join(it.grounds), **about
            ),
            lambda after: any(entry.get("advice", {}).get("followed") for entry in after["timeline"]),
        )
        assert not reply.is_refused or reply.status == 403, reply.body
