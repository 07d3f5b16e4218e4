"""Registration numbers, which the lists give in prose."""

import re

from kyb.domain.identity.country import parse_jurisdiction
from kyb.screening.entry import Number

_LABELS = "INN|OGRN|OKPO|UNP|TIN|BIN|VAT|LEI|IMO|NIT|RUC|RFC|RIF|CR|ID|NO|UK|ИНН|ОГРН|ОКПО"
# Codes for an activity, a district, a tax office or a legal form. Many companies share each.
_SHARED_CODES = (
    "KPP|OKVED|KVED|OKED|OKATO|OKTMO|OKOGU|OKOPF|OKFS|OKONH|NACE|NAICS|ISIC|SIC|"
    "КПП|ОКВЭД|КВЕД|ОКАТО|ОКТМО|ОКОГУ|ОКОПФ|ОКФС"
)
# Where a cell's lines were joined with nothing between them, a label follows a number's last digit.
_RUN_ON_LABEL = re.compile(
    rf"(?<=\d{{5}})(?=(?:{_LABELS}|{_SHARED_CODES})[\s-]*\d{{4}}|[^\W\d]{{2}}[^\d:;]*:)"
)
_RUN_ON_CODE = re.compile(rf"(?<=\d)(?=(?:{_SHARED_CODES})\W)")
_NO_REGISTRATION = re.compile(
    rf"\b(?:(?:{_SHARED_CODES})(?:-?2\b|\s+codes?)?|(?:activity|industry|postal|post|zip) codes?)"
    r"\W*\d[\d.]*(?:,\s*\d[\d.]{1,7}\b)*"
    r"|\b(?:date|tele|phone|fax)[^;]*"
    r"|\b\d\d?[./]\d\d?[./]\d{4}\b"
    # An activity code has this shape, whatever it is called.
    r"|(?<![\w./-])\d\d\.\d\d(?:\.\d\d?)?(?![\w/-]|\.\w)",
    re.IGNORECASE,
)
_LABEL = re.compile(rf"\b(?:{_LABELS})(?![A-Z])")
# Groups that each hold a digit, after a register's prefix such as HRB or SC.
_NUMBER = re.compile(r"\b(?:[A-Z]{1,3} )?[A-Z.-]{0,8}\d[A-Z\d./-]*(?: \d{1,4}\b)*")


def numbers_in(text: str, country: str = "") -> list[Number]:
    separated = _RUN_ON_CODE.sub(";", _RUN_ON_LABEL.sub(";", text))
    found = _NUMBER.findall(_LABEL.sub(";", _NO_REGISTRATION.sub(";", separated)))
    return [
        Number(number=number.strip("./-"), country=parse_jurisdiction(country))
        for number in found
        if len(number_key(number)) >= 3
    ]


def number_key(number: str) -> str:
    """The same however the number is spaced, punctuated or padded with zeros."""
    return re.sub("[^A-Z0-9]", "", number.upper()).lstrip("0")
