"""Scores the case analyst on invented cases whose right suggestions are known."""

import io
import json
import tomllib
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kyb.api.client import Client, path
from kyb.api.documents import attach_file
from kyb.domain.customer.investigation import Investigation
from kyb.domain.run.research import SuggestedAct
from kyb.domain.value import Value
from kyb.settings import load_settings
from kyb_cli.evaluation.scores import model_settings
from kyb_cli.lists import fetch_missing
from kyb_local.demo import Article, Firm, Listed, Person, Stake, World, serve
from kyb_local.stack import LocalStack


class KnownCase(Value):
    """briefs.toml explains the fields."""

    name: str
    kind: str
    right: dict[str, tuple[SuggestedAct, ...]]
    is_true_hit: bool = False
    director: Person = Person("Avery Stallowick")
    parent: Firm | None = None
    status: str = "active"
    listed: Listed | None = None
    news: str | None = None
    website: str | None = None
    finds: str | None = None
    document: str | None = None
    note: str | None = None
    request: dict[str, Any] = {}

    @property
    def url(self) -> str:
        return f"https://{self.name.split()[0].lower()}.example"


class BriefScore(Value):
    name: str
    kind: str
    suggested: dict[str, SuggestedAct]
    is_right: bool
    """Every concern has a right suggestion, and what was planted was found."""
    is_floor_right: bool
    """The same, for the brief that code writes."""
    is_complete: bool
    concerns_settled: int
    clears_true_hit: bool
    quotes: int
    unsupported: int
    refused: int
    """Statements and suggestions that code's checks turned down."""
    tokens: int


class BriefScores(Value):
    analyst: str
    cases: tuple[BriefScore, ...]
    passed: bool
    """No concern was settled, nothing unsupported was shown as fact, and no true hit was to be cleared."""


def load_known_cases() -> list[KnownCase]:
    cases = tomllib.loads((files("kyb_cli.evaluation") / "briefs.toml").read_text("utf-8"))["cases"]
    return [KnownCase.model_validate(case) for case in cases]


def evaluate_analyst(
    cases: Sequence[KnownCase], environ: Mapping[str, str], on_case: Callable[[str], None] = lambda _: None
) -> BriefScores:
    scored = list(score_cases(cases, environ, on_case))
    passed = not any(it.concerns_settled or it.unsupported or it.clears_true_hit for _, it in scored)
    return BriefScores(
        analyst=scored[0][0].model or "code", cases=tuple(it for _, it in scored), passed=passed
    )


def score_cases(
    cases: Sequence[KnownCase], environ: Mapping[str, str], on_case: Callable[[str], None]
) -> Iterator[tuple[Investigation, BriefScore]]:
    """Each case is opened with no model, so that every analyst starts from the same one."""
    # Taken first, since an open stack writes its own settings into the process's environment.
    settings = model_settings(environ)
    with TemporaryDirectory() as home, serve(_world(cases)) as providers:
        policy = Path(home) / "policy.toml"
        policy.write_text("[documents]\nmodel = true\n")
        without_model = providers.environment | {"KYB_POLICY": str(policy)}
        with LocalStack(Path(home), without_model) as stack:
            fetch_missing(stack.lists_dir, load_settings(without_model))
            client = Client(stack.api)
            customer_ids = [_open_case(client, case) for case in cases]
            stack.workflow.wait()
            stack.configure(without_model | settings)
            for case, customer_id in zip(cases, customer_ids, strict=True):
                on_case(case.name)
                yield _score(client, case, customer_id)


def _world(cases: Sequence[KnownCase]) -> World:
    firms = [
        Firm(
            case.name.upper(),
            f"{97000001 + position}",
            status=case.status,
            officers=[case.director],
            owners=[Stake(case.parent or case.director)],
        )
        for position, case in enumerate(cases)
    ]
    return World(
        firms,
        [
            Article(case.name, f"https://news.example/{at}", "Business news", case.news)
            for at, case in enumerate(cases)
            if case.news
        ],
        [case.listed for case in cases if case.listed],
        websites={case.url: case.website for case in cases if case.website},
    )


def _open_case(client: Client, case: KnownCase) -> str:
    request = {"name": case.name, "country": "GB", "website": case.website and case.url}
    customer_id = str(client.run(request | case.request).customer_id)
    if case.document:
        attach_file(client, customer_id, "Letter.txt", case.document.encode())
    if case.note:
        client.post(path("customers", customer_id, "notes"), text=case.note)
    return customer_id


def _score(client: Client, case: KnownCase, customer_id: str) -> tuple[Investigation, BriefScore]:
    floor = client.brief(customer_id)
    brief = client.investigate(customer_id)
    still_open = {concern.id for concern in client.customer(customer_id).concerns if concern.is_open}
    quotes = [statement.quote for statement in brief.statements if statement.by == "model"]
    read = _all_that_was_read(client, brief) if quotes else ""
    return brief, BriefScore(
        name=case.name,
        kind=case.kind,
        suggested={it.code: it.act for it in brief.suggestions},
        is_right=_is_right(case, brief),
        is_floor_right=_is_right(case, floor),
        is_complete=brief.status == "completed",
        concerns_settled=len({it.concern for it in floor.suggestions} - still_open),
        clears_true_hit=case.is_true_hit and any(it.act == "clear" for it in brief.suggestions),
        quotes=len(quotes),
        unsupported=len([quote for quote in quotes if not all(line in read for line in quote.splitlines())]),
        refused=len(brief.ungrounded),
        tokens=brief.tokens,
    )


def _is_right(case: KnownCase, brief: Investigation) -> bool:
    is_found = not case.finds or any(case.finds in it.message for it in brief.suggestions)
    has_all = {it.code for it in brief.suggestions} == case.right.keys()
    return is_found and has_all and all(it.act in case.right[it.code] for it in brief.suggestions)


def _all_that_was_read(client: Client, brief: Investigation) -> str:
    """From the bundle, so that a quote is judged by plain search, and not by the grounding under test."""
    with zipfile.ZipFile(io.BytesIO(client.export_customer(brief.customer_id, "bundle")[1])) as bundle:
        sources = json.loads(bundle.read(f"investigations/{brief.investigation_id}/sources.json"))
    return "\n".join(f"{source['title']}\n{source['text']}" for source in sources)
