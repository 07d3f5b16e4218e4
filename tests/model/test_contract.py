"""What every provider and wire format must do, asked directly. Whole runs are in `stack/test_research.py`."""

import json
from dataclasses import replace

import pytest

from kyb.model import CallResult, Conversation, Turn, ask
from kyb.research.conversation import define
from kyb.research.probe import round_trip
from kyb.research.prompt import FinalReport
from kyb.research.tools import TOOLS
from tests.support.model import APIS, AWS_KEY_ID, KEY, Reply, answer, calls

SEARCH = ("web_search", {"query": "Żółć Sp. z o.o."})
FIRST = Conversation("Research.", ["Go."], FinalReport, [define(tool) for tool in TOOLS], may_call_tools=True)

every_api = pytest.mark.parametrize("api", APIS)


@every_api
def test_a_round_trip_keeps_its_prompt_and_tools_to_the_last_turn(served, api):
    script = [calls(SEARCH, SEARCH), Reply(text=""), answer()]
    with served(script, api) as (model, settings, key):
        assert round_trip(settings, key) is None

    first, *later = model.requests
    assert (len(first.tools), [request.tools for request in later]) == (len(TOOLS), [[], []])
    for request in later:
        assert (request.system, request.body["tools"]) == (first.system, first.body["tools"])
        assert request.results == [{"results": []}] * 2


@every_api
@pytest.mark.parametrize("change", [{"tools": ()}, {"system": "Research well."}], ids=["tools", "prompt"])
def test_the_scripted_model_refuses_a_changed_prefix(served, api, change):
    with served([calls(SEARCH), answer()], api) as (_, settings, key):
        turn = ask(FIRST, settings, key)
        second = replace(FIRST, messages=["Go.", turn, CallResult(turn.calls[0], "{}")])
        assert "prefix_changed" in ask(replace(second, **change), settings, key).failure.detail


@every_api
@pytest.mark.parametrize(
    ("reply", "detail", "requests"),
    [
        (Reply(refusal=True), "refused", 1),
        (calls(("web_search", '{"query": "Ac'), cut_off=True), "cut off", 1),
        (Reply(status=500), "HTTP 500", 3),
        (Reply(status=403, code="AccessDenied"), "HTTP 403 (AccessDenied).", 1),
        (Reply(status=401, code=KEY), "HTTP 401.", 1),
        (Reply(body="<html>Bad gateway</html>"), "could not be read", 1),
        (Reply(body='{"content": [7], "output": [7], "choices": [7]}'), "could not be read", 1),
        (Reply(text="x" * 200_001), "larger than", 1),
    ],
    ids=["refuses", "cut off", "down", "denied", "echoes the key", "html", "misshapen", "endless"],
)
def test_what_goes_wrong_is_the_turn_s_failure_and_no_call_is_run(served, api, reply, detail, requests):
    with served([reply], api) as (model, settings, key):
        turn = ask(FIRST, settings, key)

    assert detail in turn.failure.detail
    assert (turn.calls, len(model.requests)) == ((), requests)
    assert KEY not in turn.model_dump_json()


@every_api
def test_cached_input_counts_as_input(served, api):
    with served([calls(SEARCH, tokens=1234)], api) as (_, settings, key):
        assert ask(FIRST, settings, key).input_tokens == 1234


@pytest.mark.parametrize("api", ["chat", "responses", "anthropic", "bedrock-openai"])
def test_the_schema_is_sent_only_when_no_tool_may_be_called(served, api):
    with served([answer()], api) as (model, settings, key):
        for conversation in (FIRST, Conversation("Read.", ["A page."], FinalReport)):
            ask(conversation, settings, key)

    with_tools, alone = (request.body.keys() for request in model.requests)
    assert alone - with_tools <= {"response_format", "text", "output_config"}
    assert (len(alone - with_tools), alone & {"tools", "tool_choice"}) == (1, set())


def test_reasoning_with_no_content_is_not_sent_back(served):
    with served([calls(SEARCH, bare_reasoning=True), answer()], "responses") as (_, settings, key):
        assert round_trip(settings, key) is None


def test_an_error_keeps_its_code_and_parameter(served):
    reply = Reply(status=400, code="invalid_encrypted_content", parameter="input[2].id")
    with served([reply], "responses") as (_, settings, key):
        detail = ask(FIRST, settings, key).failure.detail
    assert detail.endswith("HTTP 400 (invalid_encrypted_content, parameter input[2].id).")


def test_anthropic_gets_its_own_key_and_nothing_of_openai_s(served):
    theirs = dict.fromkeys(("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"), "of-openai")
    with served([answer()], "anthropic", **theirs) as (model, settings, key):
        ask(FIRST, settings, key)

    [request] = model.requests
    assert (request.headers["x-api-key"], "authorization" in request.headers) == (KEY, False)
    assert "of-openai" not in str(request.headers)


@pytest.mark.parametrize("api", ["chat", "anthropic"])
def test_a_key_pasted_with_a_curly_quote_is_named_as_the_cause(served, api):
    with served([answer()], api) as (_, settings, key):
        assert "Copy it again" in ask(FIRST, settings, f"{key}”").failure.detail


@pytest.mark.parametrize(
    ("api", "wanted", "path"),
    [
        ("bedrock", None, "/model/eu.anthropic.scripted/invoke"),
        ("bedrock-openai", None, "/openai/v1/chat/completions"),
        ("bedrock-openai", "responses", "/openai/v1/responses"),
    ],
)
def test_a_call_to_bedrock_is_signed(served, api, wanted, path):
    with served([answer()], api, KYB_MODEL_API=wanted) as (model, settings, key):
        assert ask(FIRST, settings, key).failure is None

    [request] = model.requests
    assert request.path == path
    assert f"Credential={AWS_KEY_ID}/" in request.headers["authorization"]
    assert "/eu-west-1/bedrock/" in request.headers["authorization"]


@pytest.mark.parametrize("api", ["bedrock", "bedrock-openai"])
@pytest.mark.parametrize(
    ("unset", "cause"),
    [
        (("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"), "NoCredentialsError"),
        (("AWS_REGION", "AWS_DEFAULT_REGION"), "set AWS_REGION"),
    ],
)
def test_bedrock_says_what_it_lacks(served, api, unset, cause):
    with served([answer()], api, **dict.fromkeys(unset)) as (model, settings, key):
        assert cause in ask(FIRST, settings, key).failure.detail
    assert not model.requests


def test_a_chat_server_gets_its_own_fields_back_and_no_others(served):
    call = {"id": "1", "type": "function", "function": {"name": "web_search", "arguments": "{}"}}
    calls_made = [call | {"extra_content": {"google": {"thought_signature": "sealed"}}}, call | {"id": "2"}]
    wanted = {"role": "assistant", "content": None, "tool_calls": calls_made, "reasoning_content": ""}
    message = wanted | {"refusal": None, "annotations": [], "reasoning_details": None}
    with served([Reply(body=json.dumps({"choices": [{"message": message}]}))], "chat") as (
        model,
        settings,
        key,
    ):
        turn = Turn.model_validate_json(ask(FIRST, settings, key).model_dump_json())
        ask(
            replace(FIRST, messages=["Go.", turn, *(CallResult(it, "{}") for it in turn.calls)]),
            settings,
            key,
        )
    assert model.requests[1].messages[2] == wanted


@every_api
def test_a_reply_that_comes_too_late_is_asked_for_once_and_counted(served, api):
    with served([answer()], api) as (model, settings, key):
        assert settings.model_timeout_s >= 225
        model.delay_s = 1.5
        turn = ask(FIRST, settings.model_copy(update={"model_timeout_s": 1}), key)
    assert ("KYB_MODEL_TIMEOUT_S" in turn.failure.detail, len(model.requests)) == (True, 1)
    assert (turn.input_tokens > 100, turn.output_tokens) == (True, 8_000)
