"""Groups adverse passages into findings, so that one story told by five outlets is one finding."""

from calendar import monthrange
from collections import Counter
from collections.abc import Sequence
from datetime import date

from kyb.domain.run.finding import CATEGORIES, STAGES, Finding, FindingSource
from kyb.domain.value import digest
from kyb.research.passages import Passage

Story = list[Passage]


def findings_of(
    by_keywords: Sequence[Passage], by_model: Sequence[Passage], today: date
) -> tuple[Finding, ...]:
    """A model's passage may join a story that keywords found, but never changes its traits."""
    stories = _grouped(by_keywords)
    joined: list[Story] = [[] for _ in stories]
    others = []
    for passage in by_model:
        home = next((at for at, story in enumerate(stories) if _only_repeats(passage, story)), None)
        if home is None:
            others.append(passage)
        else:
            joined[home].append(passage)
    findings: dict[str, Finding] = {}
    for story, extra in [*zip(stories, joined, strict=True), *((story, []) for story in _grouped(others))]:
        finding_id = _id(story)
        while finding_id in findings:
            finding_id = _named(finding_id)
        findings[finding_id] = _finding(finding_id, story, extra, today)
    return tuple(findings.values())


def _grouped(passages: Sequence[Passage]) -> list[Story]:
    """Oldest first, whatever order the searches gave them in."""
    stories: list[Story] = []
    for passage in sorted(passages, key=_oldest_first):
        merged = [passage]
        for story in [story for story in stories if any(passage.is_like(other) for other in story)]:
            if not any(one.contradicts(other) for one in merged for other in story):
                stories.remove(story)
                merged += story
        stories.append(sorted(merged, key=_oldest_first))
    return sorted(stories, key=lambda story: _oldest_first(story[0]))


def _oldest_first(passage: Passage) -> tuple[date, str, str]:
    return passage.source.published_on or date.max, passage.source.url, passage.source.quote


def _only_repeats(passage: Passage, story: Story) -> bool:
    goes_further = all(STAGES.index(passage.stage) > STAGES.index(other.stage) for other in story)
    is_like = any(passage.is_like(other) for other in story)
    return is_like and not goes_further and not any(passage.contradicts(other) for other in story)


def _id(story: Story) -> str:
    """By the sum of money, which every outlet repeats, or else by the first outlet."""
    counts = Counter(amount for passage in story for amount in passage.amounts)
    if counts:
        return _named(min(counts, key=lambda amount: (-counts[amount], amount)))
    return _named(story[0].source.url, story[0].category)


def _named(*parts: object) -> str:
    return "f-" + digest(*parts)[:12]


def _finding(finding_id: str, story: Story, extra: Story, today: date) -> Finding:
    stage = max((passage.stage for passage in story), key=STAGES.index)
    furthest_first = sorted(story, key=lambda passage: passage.stage != stage)
    stated = [passage.stated_date for passage in story if passage.stated_date]
    published = [passage.source.published_on for passage in story if passage.source.published_on]
    dated_urls = {it.source.url for it in story if it.stated_date or it.source.published_on}
    is_dated = all(passage.source.url in dated_urls for passage in story)
    return Finding(
        id=finding_id,
        category=min((passage.category for passage in story), key=CATEGORIES.index),
        stage=stage,
        date=max(stated, default=min(published).isoformat() if published else None),
        last_dated=max([*map(_last_day, stated), *published]) if is_dated else None,
        found_on=today,
        maybe_namesake=all(passage.maybe_namesake for passage in story),
        quote=furthest_first[0].source.quote,
        sources=_sources([*furthest_first, *extra]),
    )


def _sources(passages: Story) -> tuple[FindingSource, ...]:
    """One for each page."""
    by_url: dict[str, list[FindingSource]] = {}
    for passage in passages:
        by_url.setdefault(passage.source.url, []).append(passage.source)
    sources = []
    for first, *rest in by_url.values():
        further = dict.fromkeys(source.quote for source in rest if source.quote != first.quote)
        sums = dict.fromkeys(amount for source in (first, *rest) for amount in source.sums)
        sources.append(first.model_copy(update={"further_quotes": tuple(further), "sums": tuple(sums)}))
    return tuple(sources)


def _last_day(stated: str) -> date:
    year, month, day = [*map(int, stated.split("-")), 0, 0][:3]
    month = month or 12
    days_in_month = monthrange(year, month)[1]
    return date(year, month, min(day or days_in_month, days_in_month))
