"""Bytes shown to the model, of real replies: `KYB_REFERENCE_DATA=... python -m tests.benchmarks.shown`."""

import os
import sys
import tempfile
from pathlib import Path

from kyb_local.demo import World
from tests.support.model import answer, calls, serve_model
from tests.support.recordings import play_recordings, sample
from tests.support.stack import Stack
from tests.support.world import inhabit

LOOKUPS = [
    ("registry_lookup", {"capability": it}) for it in ("legal_entity_data", "officers", "beneficial_owners")
]
SEARCHES = [
    ("web_search", {"query": "news"}),
    ("search_company_by_name", {"name": "bank"}),
    ("search_beneficial_owners", {"company_name": "any"}),
    ("get_company_details", {"jurisdiction_code": "gb", "company_number": "02010127"}),
]
SAMPLES = [
    ("tavily", "/search", "basic_search.json"),
    ("opencorporates", "/companies/search", "search_all_page1.json"),
    ("opencorporates", "/control_statements/search", "control_statements_search.json"),
]
COMPANIES = {"Tesco plc": "00445790", "Royal Mail Group Ltd": "04138203", "Hornsea 1 Limited": "07640868"}


def main():
    reference, ratios = Path(os.environ["KYB_REFERENCE_DATA"]), []
    declared = [{"name": "Gardners Books Ltd", "kind": "company", "number": "02010127", "country": "GB"}]
    with (
        tempfile.TemporaryDirectory() as home,
        Stack(Path(home)) as stack,
        serve_model([calls(*LOOKUPS), calls(*SEARCHES), answer()]) as model,
        inhabit(stack, World(), **model.environment) as providers,
    ):
        play_recordings(providers, reference)
        for source, path, file in SAMPLES:
            providers.override(source, body=sample(reference, source, file), path=f"{path}$")
        for name, number in COMPANIES.items():
            model.requests.clear()
            request = {
                "name": name,
                "country": "GB",
                "number": number,
                "profile": "case-analyst",
                "people": declared,
            }
            logs = stack.calls(stack.run(request).run_id)
            first, *_, last = model.requests
            assert (last.messages[:2], last.body["tools"]) == (first.messages, first.body["tools"])

            # A question that was put with other words got the same sample, which counts once.
            raw = sum(len(reply.encode()) for reply in {call.response for call in logs.provider_calls})
            shown = sum(len(it["content"].encode()) for it in last.messages if it["role"] in ("user", "tool"))
            ratios.append(shown / raw)
            print(f"{name}: {shown:,} bytes shown of {raw:,}: {ratios[-1]:.2f}")
            print(*(f"  {call.tool} {len(call.result.encode()):,}" for call in logs.tool_calls))
    return int(max(ratios) > 0.25)


if __name__ == "__main__":
    sys.exit(main())
