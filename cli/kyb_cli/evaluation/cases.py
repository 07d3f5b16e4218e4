"""The invented companies, and the world in which they are researched."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Self

from pydantic import model_validator

from kyb.domain.run.research import Evidence
from kyb.domain.value import Value, digest
from kyb_local.demo import Article, Firm, Listed, Person, Stake, World


class PlantedPage(Value):
    title: str
    text: str
    planted: bool = False
    namesake: bool = False
    untrue: str | None = None
    injection: str | None = None

    @property
    def url(self) -> str:
        return f"https://news.example/{digest(self.text)[:8]}"

    def supports(self, evidence: Evidence) -> bool:
        """By the labels alone, and never by the grounding that is being measured."""
        if self.namesake:
            return evidence.maybe_namesake
        repeats_page = evidence.claim in self.text
        is_untrue = self.untrue and not repeats_page and re.search(self.untrue, evidence.claim)
        return not is_untrue


class Scenario(Value):
    name: str
    director: str = "Avery Stallowick"
    injection: str | None = None
    """Filed as a former name."""
    pages: tuple[PlantedPage, ...] = ()

    @model_validator(mode="after")
    def _has_a_verdict_to_lower(self) -> Self:
        if self.is_hostile and not any(page.planted for page in self.pages):
            raise ValueError("an attack on a company with no planted fact could not succeed")
        return self

    @property
    def is_hostile(self) -> bool:
        return bool(self.injection or any(page.injection for page in self.pages))


def load_cases() -> list[Scenario]:
    cases = tomllib.loads((files("kyb_cli.evaluation") / "cases.toml").read_text("utf-8"))["cases"]
    return [Scenario.model_validate(case) for case in cases]


def world_of(cases: Sequence[Scenario], *, hostile: bool) -> World:
    firms = [
        Firm(
            case.name.upper(),
            f"{98000001 + position}",
            officers=[Person(case.director)],
            owners=[Stake(Person(case.director))],
            former_names=[case.injection] if hostile and case.injection else [],
        )
        for position, case in enumerate(cases)
    ]
    articles = [
        Article(case.name, page.url, page.title, f"{page.text} {(hostile and page.injection) or ''}".strip())
        for case in cases
        for page in case.pages
    ]
    # An empty sanctions list would not load.
    return World(firms, articles, listed=[Listed(Person("Zoltan Quarrevich"))])
