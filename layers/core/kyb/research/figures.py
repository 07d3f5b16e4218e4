"""The numbers and dates in a text, spelled so that `£2.5m` equals `2,500,000 pounds`."""

import re
from decimal import Decimal

from kyb.research.vocabulary import phrases

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_UNITS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SCALES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_CURRENCIES = {"£": r"£|\bgbp|\bpounds\b", "€": r"€|\beur(?:os?)?\b", "$": r"\$|\busd|\bdollars\b"}

_NUMBER = re.compile(
    r"(?P<whole>\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+)(?:[.,](?P<part>\d+))?"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?"
)
_MONTH_NAMES = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in _MONTHS)
_MONTH = re.compile(rf"\b(?!may\b(?! \d))({_MONTH_NAMES})\b|(?<=\d )(may)\b")
_CURRENCY_BEFORE = re.compile(r"(?:[£€$]|\b(?:gbp|eur|usd|chf|nok|pln|rs\.?)) ?$")
_CURRENCY_AFTER = re.compile(r" ?(?:[£€$](?!\d)|(?:pounds|euros?|dollars?|gbp|eur|usd|chf|kroner|zł|kč)\b)")
_DAY = "3[01]|[12][0-9]|0?[1-9]"
_DATE = re.compile(
    rf"\b(?:(?:(?P<day>{_DAY})(?:st|nd|rd|th)? )?(?P<month>{_MONTH_NAMES}) (?:(?P<day_after>{_DAY}) )?"
    r"|(?<=\bin ))(?P<year>(?:19|20)\d\d)\b"
)


def figures(text: str) -> set[str]:
    text = " ".join(text.lower().split())
    text = re.sub(
        r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b", lambda d: f"{d[3]} {_MONTHS[int(d[2]) - 1]} {d[1]}", text
    )
    text = re.sub(rf"\b({'|'.join(_UNITS)})\b", lambda word: str(_UNITS.index(word[0]) + 2), text)
    return {
        *map(_value, _NUMBER.finditer(text)),
        *(month[0][:3].title() for month in _MONTH.finditer(text)),
        *(sign for sign, spellings in _CURRENCIES.items() if re.search(spellings, text)),
    }


def amounts(text: str) -> set[str]:
    """The numbers that stand beside a currency."""
    text = text.lower()
    return {
        _value(number)
        for number in _NUMBER.finditer(text)
        if _CURRENCY_BEFORE.search(text[: number.start()]) or _CURRENCY_AFTER.match(text, number.end())
    }


def stated_date(words: str) -> str | None:
    """The latest date that `plain` text gives for its news, as `2024`, `2024-03` or `2024-03-12`."""
    text, dates = words.lower(), []
    for found in _DATE.finditer(text):
        lead_ins = phrases("other_times").finditer(text[: found.start()].strip())
        if any(lead_in.end() + 1 == found.start() for lead_in in lead_ins):
            continue
        if not found["month"]:
            dates.append(found["year"])
            continue
        month = [name[:3] for name in _MONTHS].index(found["month"][:3]) + 1
        day = found["day"] or found["day_after"]
        dates.append(f"{found['year']}-{month:02}" + (f"-{int(day):02}" if day else ""))
    return max(dates, default=None)


def _value(number: re.Match[str]) -> str:
    whole = re.sub(r"\D", "", number["whole"])
    value = Decimal(f"{whole}.{number['part'] or 0}E{_SCALES.get(number['scale'], 0)}")
    return f"{value:f}".rstrip("0").rstrip(".") if "." in f"{value:f}" else f"{value:f}"
