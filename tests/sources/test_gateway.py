"""The gateway, with real storage and an injected transport."""

import json
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

from kyb.domain.errors import RateLimited
from kyb.domain.lookup import Missing
from kyb.domain.run.request import Request
from kyb.domain.run.result import Run, Setup
from kyb.domain.value import now
from kyb.settings import RateLimit, load_settings
from kyb.sources.gateway import Gateway
from kyb.sources.http import MAX_REPLY_BYTES, exchange
from kyb.sources.source import Question, Source
from kyb.storage import source_health
from kyb.storage.documents import PROVIDER_CALL, UNANSWERED
from kyb.storage.folder import Folder
from tests.support.stack import Stack

KEY = "key-that-must-not-leak"
FIRST, SECOND = Question("company", "/1", may_be_absent=True), Question("company", "/2")
GOOD = '{ "name":  "Zażółć Ltd" }\n'


@pytest.fixture(scope="module", autouse=True)
def storage(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("gateway"), {"KYB_TAVILY_API_KEY": KEY}):
        yield


class Provider:
    """Gives its replies in turn, the last for ever. Each has an address, and so a cache, of its own."""

    def __init__(self, *replies, **declared):
        self.replies, self.requests = list(replies) or [GOOD], []
        address = f"http://localhost/{uuid.uuid4()}"
        self.source = Source("tavily", "The register", address, "", FIRST, "name", **declared)

    def __call__(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if callable(reply):
            return reply(request)
        return (
            httpx.Response(reply, text="Sorry") if isinstance(reply, int) else httpx.Response(200, text=reply)
        )


class Asking:
    """One run."""

    def __init__(self, provider, fresh=False, enabled=("tavily",), **environ):
        run = Run(
            run_id=str(uuid.uuid4()),
            request=Request(name="Acme", country="GB", fresh=fresh),
            created_at=now(),
        )
        setup = Setup(
            sources=enabled, lists=(), model=None, max_tool_hops=0, owner_threshold_pct=25, code_version="0"
        )
        client = httpx.Client(transport=httpx.MockTransport(provider))
        self.gateway, self.source = Gateway(run, setup, load_settings(environ), client), provider.source
        self.folder = Folder(run.run_id)

    def ask(self, question=FIRST):
        return self.gateway.ask(self.source, question, lambda reply: reply.json()["name"])

    def insist(self, question=FIRST, times=20):
        """As the state machine's `Retry` does."""
        for _ in range(times):
            try:
                return self.ask(question)
            except RateLimited:
                continue
        return "still waiting"

    @property
    def log(self):
        return self.folder.all(PROVIDER_CALL)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Moves the wall clock on by the seconds given, and shortens the pauses between attempts."""
    real_time, real_sleep, skipped = time.time, time.sleep, []
    monkeypatch.setattr(time, "time", lambda: real_time() + sum(skipped))
    monkeypatch.setattr(time, "sleep", lambda seconds: real_sleep(seconds / 100))
    return skipped.append


def hang_up(request):
    raise httpx.ConnectError(f"failed with {request.headers}")


def throttled(seconds):
    return lambda _: httpx.Response(429, headers={"Retry-After": str(seconds)})


def test_the_reply_is_logged_verbatim():
    run = Asking(Provider())
    assert run.ask() == "Zażółć Ltd"
    assert [(call.query, call.status, call.response) for call in run.log] == [("GET /1", 200, GOOD)]


@pytest.mark.parametrize(
    ("reply", "calls"),
    [
        (500, 3),
        (hang_up, 3),
        (429, 4),
        (400, 1),
        (401, 1),
        (403, 1),
        ("<html>Are you human?</html>", 1),
        ("", 1),
        ("[]", 1),
        ('{"name": NaN}', 1),
        pytest.param('{"name": ' + "[" * 5000 + "]" * 5000 + "}", 1, id="nested"),
        pytest.param(json.dumps({"name": "x" * MAX_REPLY_BYTES}), 1, id="large"),
    ],
)
def test_a_failure_is_logged_settled_for_the_run_and_never_cached(reply, calls):
    provider = Provider(reply)
    run = Asking(provider)
    answer = run.insist()
    assert (answer.status, answer.retryable) == ("unavailable", True)
    assert run.folder.all(UNANSWERED) == [answer] == [run.ask()]
    assert len(provider.requests) == len(run.log) == calls
    provider.replies = [GOOD]
    assert Asking(provider).ask() == "Zażółć Ltd"


@pytest.mark.parametrize("failure", [503, hang_up, 429])
def test_a_passing_failure_is_retried_and_leaves_no_mark(failure):
    run = Asking(Provider(failure, failure, GOOD))
    assert run.insist() == "Zażółć Ltd"
    assert (len(run.log), run.folder.all(UNANSWERED)) == (3, [])


def test_404_is_an_answer_only_where_the_record_may_be_absent():
    run = Asking(Provider(404))
    assert (run.ask(FIRST).status, run.ask(SECOND).status) == ("not_found", "unavailable")


def test_a_source_that_is_off_is_not_contacted():
    provider = Provider()
    assert Asking(provider, enabled=()).ask().status == "not_covered"
    assert not provider.requests


@pytest.mark.parametrize("reply", [hang_up, lambda it: httpx.Response(401, text=it.headers["Authorization"])])
def test_the_key_is_sent_and_never_stored(reply):
    provider = Provider(reply, authorize=lambda key: {"Authorization": f"Bearer {key}"})
    run = Asking(provider)
    answer = run.ask()
    assert provider.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in f"{answer!r} {run.log!r}"


def test_a_redirect_is_followed_within_the_provider_only():
    def redirect(address):
        return lambda _: httpx.Response(302, headers={"Location": address})

    assert Asking(Provider(redirect("/moved"), GOOD)).ask() == "Zażółć Ltd"
    provider = Provider(redirect("http://localhost:9/moved"), GOOD)
    assert (Asking(provider).ask().status, len(provider.requests)) == ("unavailable", 1)


def test_a_silent_provider_is_waited_for_once_in_a_run():
    released = threading.Event()
    provider = Provider(lambda _: released.wait(60) and httpx.Response(200, text=GOOD), deadline_s=1)
    run = Asking(provider)
    statuses = [run.ask(question).status for question in (FIRST, SECOND)]
    released.set()
    assert (statuses, len(provider.requests)) == (["unavailable"] * 2, 1)
    assert len(run.folder.all(UNANSWERED)) == 2


def test_a_reply_that_drips_is_cut_off():
    def drip():
        while not threading.Event().wait(0.01):
            yield b" "

    provider = Provider(lambda _: httpx.Response(200, content=drip()))
    client = httpx.Client(transport=httpx.MockTransport(provider))
    call = exchange(client, provider.source, FIRST, base_url="http://localhost", key=None, timeout_s=0.05)
    assert (call.outcome, call.status) == ("outage", None)


def test_a_prompt_error_about_one_question_does_not_stop_the_next():
    run = Asking(Provider(500, 500, 500, GOOD))
    assert (run.ask(FIRST).status, run.ask(SECOND)) == ("unavailable", "Zażółć Ltd")


def test_a_cached_answer_is_logged_under_the_run_that_used_it_with_its_true_time():
    provider = Provider()
    first, second = Asking(provider), Asking(provider)
    assert first.ask() == second.ask()
    (original,), (reused,) = first.log, second.log
    assert (len(provider.requests), reused.cached, reused.response) == (1, True, GOOD)
    assert reused.retrieved_at == original.retrieved_at < reused.called_at
    assert second.gateway.ask(provider.source, FIRST, lambda it: it.retrieved_at) == original.retrieved_at


def test_a_reply_as_long_as_a_list_of_all_listed_companies_is_cached():
    rows = [{"cik_str": serial * 7919, "title": f"COMPANY {serial} INC"} for serial in range(15_000)]
    provider = Provider(json.dumps({"name": "Acme", "rows": rows}))
    assert (Asking(provider).ask(), Asking(provider).ask(), len(provider.requests)) == ("Acme", "Acme", 1)


def test_the_cache_lasts_a_day(clock):
    provider = Provider(GOOD, '{"name": "Renamed"}')
    Asking(provider).ask()
    clock(24 * 3600 - 60)
    assert Asking(provider).ask() == "Zażółć Ltd"
    clock(120)
    assert Asking(provider).ask() == "Renamed"


def test_a_fresh_run_passes_the_cache_by_and_renews_it():
    provider = Provider(GOOD, '{"name": "Renamed"}')
    Asking(provider).ask()
    fresh = Asking(provider, fresh=True)
    assert [fresh.ask(), fresh.ask(), Asking(provider).ask()] == ["Renamed"] * 3
    assert len(provider.requests) == 2


def test_a_source_at_another_address_has_its_own_cache_and_quota():
    provider = Provider(GOOD, '{"name": "Mock"}', rate_limits=(RateLimit(calls=1, window_s=3600),))
    Asking(provider).ask()
    assert Asking(provider, KYB_TAVILY_URL="http://localhost/mock").ask() == "Mock"


def test_steps_that_ask_the_same_thing_side_by_side_share_one_call():
    provider = Provider(lambda _: threading.Event().wait(0.2) or httpx.Response(200, text=GOOD))
    run = Asking(provider, fresh=True)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(run.ask, [FIRST] * 3))
    assert (answers, len(provider.requests)) == (["Zażółć Ltd"] * 3, 1)


def test_a_step_that_broke_in_the_middle_of_a_call_can_run_again():
    run = Asking(Provider(lambda _: 1 / 0, GOOD))
    with pytest.raises(ZeroDivisionError):
        run.ask()
    assert run.ask() == "Zażółć Ltd"


def test_the_limit_is_shared_by_all_runs_and_passes_with_its_window(clock):
    provider = Provider(rate_limits=(RateLimit(calls=5, window_s=300),))
    runs = [Asking(provider, fresh=True) for _ in range(12)]
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda run: run.insist(times=1), runs))
    assert len(provider.requests) == 5
    clock(270)
    assert Asking(provider, fresh=True).insist(times=1) == "still waiting"
    clock(61)
    assert sum(run.insist(times=1) == "Zażółć Ltd" for run in runs) == 10


def test_a_setting_replaces_the_declared_limit():
    provider = Provider(rate_limits=(RateLimit(calls=1, window_s=60),))
    run = Asking(provider, KYB_RATE_LIMITS="tavily=2/60")
    assert run.ask(FIRST) == run.ask(SECOND) == "Zażółć Ltd"


def test_a_quota_spent_by_our_own_count_is_not_waited_for_and_spares_calls_outside_it():
    provider = Provider(rate_limits=(RateLimit(calls=1, window_s=24 * 3600),))
    run = Asking(provider)
    run.ask(FIRST)
    assert "quota" in run.ask(SECOND).detail
    assert (len(provider.requests), len(run.folder.all(UNANSWERED))) == (1, 1)
    assert run.ask(replace(SECOND, path="/3", limited=False)) == "Zażółć Ltd"


@pytest.mark.parametrize(
    "provider", [Provider(403, classify=lambda *_: "quota_spent"), Provider(throttled(9000))]
)
def test_a_quota_that_the_provider_calls_spent_is_not_retried(provider):
    run = Asking(provider)
    assert [run.ask(FIRST).status, run.ask(SECOND).status] == ["unavailable"] * 2
    assert len(provider.requests) == 1


def test_a_run_has_an_allowance_of_calls():
    run = Asking(Provider(calls_per_run=1))
    assert (run.ask(FIRST), type(run.ask(SECOND))) == ("Zażółć Ltd", Missing)


def test_retry_after_holds_back_every_run(clock):
    provider = Provider(throttled(30), GOOD)
    runs = Asking(provider), Asking(provider)
    assert [run.insist(times=2) for run in runs] == ["still waiting"] * 2
    assert len(provider.requests) == 1
    clock(32)
    assert [run.ask() for run in runs] == ["Zażółć Ltd"] * 2


def test_a_provider_that_throttles_is_waited_for_as_long_as_it_serves_other_runs(clock):
    provider = Provider(GOOD, 429)
    Asking(provider).ask(SECOND)
    run = Asking(provider)
    assert run.insist(times=8) == "still waiting"
    clock(70)
    assert run.ask().status == "unavailable"


@pytest.mark.parametrize("askers", ["a", "aa", "ab", "ba", "baa", "bca", "bcb", "abab"])
def test_a_provider_serves_others_only_if_it_answered_another_run(askers):
    provider = str(uuid.uuid4())
    for asker in askers:
        source_health.note_success(provider, asker)
    for run in "abc":
        assert source_health.is_serving_others(provider, run) == (set(askers) != {run})


def test_a_success_right_after_an_error_is_the_later_of_the_two():
    provider = str(uuid.uuid4())
    source_health.note_success(provider, "run")
    source_health.note_error(provider, "It is down.")
    source_health.note_success(provider, "run")
    success, error = source_health.last_outcomes(provider)
    assert success > error.at


@pytest.mark.parametrize(("absence_lasts", "calls"), [(True, 1), (False, 2)])
def test_an_absence_that_may_be_a_fault_is_not_served_from_the_cache(absence_lasts, calls):
    provider = Provider(404, GOOD, absence_lasts=absence_lasts)
    Asking(provider).ask()
    Asking(provider).ask()
    assert len(provider.requests) == calls


def test_a_question_about_this_moment_goes_past_the_cache():
    provider, question = Provider(GOOD, 404), replace(SECOND, fresh=True)
    Asking(provider).ask(question)
    assert Asking(provider).ask(question).status == "unavailable"
