"""What a customer does, by its own word and by its register's codes, and which of that the policy minds."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import east_asian_width

from kyb.domain.identity.legal_forms import words
from kyb.domain.run.company import Company
from kyb.domain.run.monitoring_policy import RatingRules, RiskyIndustry
from kyb.domain.run.request import Business

_SCHEMES = {"nace": "NACE", "uk_sic": "UK SIC", "cnae": "CNAE", "us_sic": "US SIC", "mcc": "MCC"}


class ActivityCode(NamedTuple):
    scheme: str
    code: str

    @property
    def label(self) -> str:
        return f"{_SCHEMES[self.scheme]} {self.code}"

    @property
    def digits(self) -> str:
        return re.sub(r"\D", "", self.code)

    @property
    def title(self) -> str | None:
        """That of the nearest class that has one, which is mostly the division."""
        # The British and Brazilian schemes have NACE's divisions, and only the British one has its classes.
        titles = _titles()["nace" if self.scheme in ("uk_sic", "cnae") else self.scheme]
        digits = self.digits[:2] if self.scheme == "cnae" else self.digits
        return next((titles[digits[:end]] for end in (4, 3, 2) if digits[:end] in titles), None)


class RiskyActivity(NamedTuple):
    name: str
    rule: RiskyIndustry
    evidence: str
    shown_by: str
    """The code, or the whole description."""


def declared_codes(business: Business | None) -> list[ActivityCode]:
    codes = {"nace": business.nace, "mcc": business.mcc} if business else {}
    return [ActivityCode(scheme, code) for scheme, code in codes.items() if code]


def registered_codes(company: Company | None) -> list[ActivityCode]:
    return [ActivityCode(it.scheme, it.code) for it in company.industries] if company else []


def risky_activities(
    business: Business | None, registered: Iterable[ActivityCode], rules: RatingRules
) -> Iterator[RiskyActivity]:
    """Each once, with the first thing that shows it."""
    codes = (*registered, *declared_codes(business))
    description = (business and business.description) or ""
    for name, rule in rules.industries.items():
        title = name.replace("_", " ")
        if code := next((it for it in codes if it.digits.startswith(getattr(rule, it.scheme))), None):
            yield RiskyActivity(name, rule, f"Its activity code {code.code} stands for {title}.", code.digits)
        elif phrase := next((it for it in rule.words if has_phrase(description, it)), None):
            evidence = f"Its description speaks of “{phrase.strip('*')}”, which counts as {title}."
            yield RiskyActivity(name, rule, evidence, _spaced(description))


def has_phrase(text: str, phrase: str) -> bool:
    """As whole words, or in the plural. A `*` at either end stands for more letters."""
    # Such a script has no spaces, and many of its words sound alike.
    if east_asian_width(phrase[0]) == "W":
        return phrase in text
    stem, spaced = _spaced(phrase).strip(), _spaced(text)
    before = r"(?!anti)\w*" if phrase.startswith("*") else ""
    after = r"\w*" if phrase.endswith("*") else "(e?s)?"
    # What is `anti-` something is not that thing.
    return stem in spaced and bool(re.search(rf"(?<! anti) {before}{stem}{after} ", spaced))


@lru_cache(maxsize=2048)
def _spaced(text: str) -> str:
    """So that only whole words are found in it. An apostrophe parts two, as in "d'armes"."""
    parted = re.sub("['\u2019]", " ", text)
    return f" {' '.join(words(parted))} "


@cache
def _titles() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
