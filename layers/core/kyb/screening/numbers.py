"""Registration numbers, which the lists give in prose."""

import re

from kyb.domain.country import parse_jurisdiction
from kyb.screening.entry import Number

# Dates and telephone numbers identify no company, and many Russian companies share one KPP.
_NO_REGISTRATION = re.compile(
    r"\bKPP\b\W*\d+|\b(?:date|tele|phone|fax)[^;]*|\b\d\d?[./]\d\d?[./]\d{4}\b", re.IGNORECASE
)
_LABEL = re.compile(r"\b(?:INN|OGRN|OKPO|UNP|TIN|BIN|VAT|LEI|IMO|NIT|RUC|RFC|RIF|CR|ID|NO|UK)(?![A-Z])")
# Groups that each hold a digit, after a register's prefix such as HRB or SC.
_NUMBER = re.compile(r"\b(?:[A-Z]{1,3} )?[A-Z.-]{0,8}\d[A-Z\d./-]*(?: \d{1,4}\b)*")


def numbers_in(text: str, country: str = "") -> list[Number]:
    found = _NUMBER.findall(_LABEL.sub(";", _NO_REGISTRATION.sub(";", text)))
    return [
        Number(number=number.strip("./-"), country=parse_jurisdiction(country))
        for number in found
        if len(number_key(number)) >= 3
    ]


def number_key(number: str) -> str:
    """The same however the number is spaced, punctuated or padded with zeros."""
    return re.sub("[^A-Z0-9]", "", number.upper()).lstrip("0")
