"""Transcripts as commit 9c1d9fa stored them, with the second request that it sent in each run."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from kyb.model import ask
from kyb.research.conversation import conversation_of
from kyb.research.transcript import Opening, ResearchTurn, ToolResult, Transcript
from kyb.settings import load_settings
from tests.support.model import KEY, answer, serve_model

STORED = json.loads(Path(__file__).with_name("first_release_transcripts.json").read_text("utf-8"))

pytestmark = pytest.mark.parametrize("api", STORED)


def opened(api):
    rows = STORED[api]
    return Transcript(
        Opening.model_validate(rows["opening"][0]),
        [ResearchTurn.model_validate(row) for row in rows["turns"]],
        [ToolResult.model_validate(row) for row in rows["results"]],
    )


def test_a_finished_transcript_opens_whole(api):
    transcript = opened(api)

    [finding] = transcript.ending.findings
    assert finding.source_url in [entry.url for entry in transcript.shown]
    for turn, row in zip(transcript.turns, STORED[api]["turns"], strict=True):
        again = turn.model_dump(mode="json")
        again["items"] = again.pop("replay")
        assert {field: again[field] for field in row} == row


def test_a_run_that_an_upgrade_interrupts_goes_on_from_the_same_words(api):
    transcript = opened(api)
    halfway = replace(transcript, turns=transcript.turns[:1])

    with serve_model([answer()], api=api) as model:
        conversation = conversation_of(halfway, may_call_tools=True)
        turn = ask(conversation, load_settings(model.environment), KEY)

    assert turn.failure is None
    assert model.requests[0].messages == STORED[api]["second_request"]
