"""The UN Security Council's consolidated list."""

import re
from xml.etree.ElementTree import Element

from kyb.screening.entry import Edition, Entry
from kyb.screening.readers.markup import edition, moment, text, texts, xml_entries

_NAME_PARTS = ("FIRST_NAME", "SECOND_NAME", "THIRD_NAME", "FOURTH_NAME")
# The UN has no page for a single entry at an address that can be worked out from the file.
_URL = "https://main.un.org/securitycouncil/en/content/un-sc-consolidated-list"


def read(content: bytes) -> Edition:
    entries, root = xml_entries(content, _entry, "CONSOLIDATED_LIST", "INDIVIDUAL", "ENTITY")
    return edition(entries, moment(root.get("dateGenerated", "")[:10], "%Y-%m-%d"))


def _entry(element: Element) -> Entry:
    is_person = element.tag == "INDIVIDUAL"
    names = [" ".join(text(element, part) for part in _NAME_PARTS), text(element, "NAME_ORIGINAL_SCRIPT")]
    weak_aliases: list[str] = []
    for alias in element.iterfind(f"{element.tag}_ALIAS"):
        # One element can hold several names, and a birth date after them.
        written = re.split(r",? born ", text(alias, "ALIAS_NAME"))[0].split(";")
        (weak_aliases if text(alias, "QUALITY").lower() == "low" else names).extend(written)
    return Entry(
        id=text(element, "REFERENCE_NUMBER") or text(element, "DATAID") or names[0],
        kind="person" if is_person else "company",
        names=tuple(names if "".join(names).strip() else weak_aliases),
        weak_aliases=tuple(weak_aliases),
        programmes=texts(element, "UN_LIST_TYPE"),
        birth_dates=(
            *map(_birth_date, element.iterfind("INDIVIDUAL_DATE_OF_BIRTH")),
            *texts(element, "INDIVIDUAL_ALIAS/DATE_OF_BIRTH"),
            *re.findall(r"\bborn ([^(]*\d{4})", "(".join(texts(element, "INDIVIDUAL_ALIAS/ALIAS_NAME"))),
        ),
        countries=texts(element, "NATIONALITY/VALUE" if is_person else "ENTITY_ADDRESS/COUNTRY"),
        remarks=text(element, "COMMENTS1"),
        url=_URL,
    )


def _birth_date(element: Element) -> str:
    parts = (text(element, part) for part in ("DATE", "YEAR", "FROM_YEAR", "TO_YEAR"))
    return " to ".join(filter(None, parts)) or text(element, "NOTE")
