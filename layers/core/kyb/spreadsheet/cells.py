"""What people and spreadsheets put in a cell in place of the plain value."""

import re
from decimal import Decimal

from kyb.domain.errors import BadInput
from kyb.domain.identity.legal_forms import split_legal_form, words
from kyb.domain.run.party import PartyKind

UNCALCULATED = "#UNCALCULATED"
"""Stands for a workbook's formula that was saved without its value."""

_PLACEHOLDER = re.compile(
    r"#?n/?a|n\.a\.|none|null|nan|unknown|not applicable|tb[acd]|[-–—?]+", re.IGNORECASE
)
_ERROR_VALUE = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)|#{3,}")
_FORMULA = re.compile(r"=([A-Z.]+\(|(\w+!)?\$?[A-Z]{1,3}\$?\d+\b)")
_DITTO = re.compile(
    r"""[- ]{0,3}(["“”„″〃]{1,2}|''|’’|,,)[- ]{0,3}|ditto|idem|(same )?as above""", re.IGNORECASE
)
_EXPONENT = re.compile(r"\d([.,]\d+)?e\+\d+|\d[.,]\d+e\d+", re.IGNORECASE)
_SHARE = re.compile(r"(\d{0,9}[.,]?\d{1,20})\s*(%|percent|per cent|pct)?", re.IGNORECASE)
_LIST_MARK = re.compile(r"[;|\r\n•；]")
_LOOSE_LIST_MARK = re.compile(r",|\s/\s|(?<=\w{3})/(?=\w{3})")
_QUOTED = re.compile(r'"([^"]+)"')

_KINDS: dict[str, PartyKind] = {
    **dict.fromkeys(("person", "individual", "natural person", "natural"), "person"),
    **dict.fromkeys(("company", "entity", "legal entity", "organisation", "organization"), "company"),
    **dict.fromkeys(("corporate", "corporation", "business", "legal person"), "company"),
    **dict.fromkeys(("other", "vessel", "ship", "aircraft"), "other"),
}


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(text))


def is_ditto(text: str) -> bool:
    return bool(_DITTO.fullmatch(text))


def hidden_value(text: str) -> str | None:
    """Why the cell stands for a value that the file does not hold."""
    if text == UNCALCULATED or _FORMULA.match(text):
        return "is a formula with no saved value; open the file in a spreadsheet and save it again"
    if _ERROR_VALUE.fullmatch(text):
        return "holds a spreadsheet's error value"
    if is_ditto(text):
        return "is a ditto mark; write the value in full"
    return None


def read_kind(text: str) -> PartyKind | None:
    return _KINDS.get(" ".join(words(text)))


def read_identifier(field: str, text: str) -> str:
    """Undoes what a spreadsheet does to a number, and what people do to stop it."""
    if _EXPONENT.fullmatch(text):
        raise BadInput(f"{field}: a spreadsheet rounded it to {text[:30]}; format the column as text")
    disguised = re.fullmatch(r"""(\d+)[.,]00?|="(.+)"|'(.+)""", text)
    return next(filter(None, disguised.groups())) if disguised else text


def read_share(text: str) -> Decimal | None:
    """No share has thousands, so a comma in one is a decimal comma."""
    share = _SHARE.fullmatch(text)
    return Decimal(share[1].replace(",", ".")) if share else None


def split_list(text: str) -> list[str]:
    """At semicolons, bars and line breaks."""
    return [part for piece in _LIST_MARK.split(text) if (part := piece.strip())]


def is_whole_name(text: str) -> bool:
    """Two words, or one with a legal form."""
    stem, forms = split_legal_form(text)
    return len(stem) >= (1 if forms else 2)


def is_wrapped_name(text: str) -> bool:
    """Whether its line breaks may only wrap one name, as between a given name and a surname."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return len(lines) > 1 and lines == split_list(text) and not all(map(is_whole_name, lines))


def as_one_name(name: str) -> str:
    """So that `every_name` gives it back whole."""
    return f'"{name}"' if _LOOSE_LIST_MARK.search(name) and '"' not in name else name


def every_name(text: str) -> list[str]:
    """A comma or a slash may part two names or belong to one, so unquoted text is read both ways."""
    names = [" ".join(text.split())] if is_wrapped_name(text) else []
    for name in split_list(text):
        if quoted := _QUOTED.fullmatch(name):
            names.append(quoted[1])
            continue
        parts = (part.strip() for part in _LOOSE_LIST_MARK.split(name))
        several = [part for part in parts if split_legal_form(part)[0]]
        names += [name, *several] if len(several) > 1 else [name]
    return [name for name in dict.fromkeys(names) if not is_placeholder(name)]
