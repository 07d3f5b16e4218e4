"""Identifiers as people type them, brought to the form that their register uses.

Each function raises `ValueError` with the cause. Check digits are python-stdnum's.
"""

import importlib
import re
import unicodedata
from collections.abc import Callable

from stdnum.exceptions import InvalidChecksum, ValidationError

from kyb.domain.country import country_of

EU_VAT_PREFIXES = frozenset(
    "AT BE BG CY CZ DE DK EE EL ES FI FR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK XI".split()  # noqa: SIM905
)

# What letterheads print before a number. `NO` alone is a prefix, of Norwegian VAT and of some UK companies.
_LABEL = re.compile(
    r"""^(?: (?: company | reg | registration | org | orgnr | crn | krs | siren | siret | lei | iban
               | vat | nip | tva | btw | p\.?\ ?iva | cif | nif | ust\W?id(?:nr)? ) \b \W*
             (?: (?: no | nr | number ) \b (?! \W* [\d ]{9,} MVA ) \W* )?
           | (?: no[.:] | nr\b | n° | number\b ) \W*
           | rcs \b \D*
         )+""",
    re.IGNORECASE | re.VERBOSE,
)


def company_number(text: str, jurisdiction: str) -> str:
    """Numbers of registers that have no rule here are opaque, and only trimmed."""
    tidy = _NUMBER_RULES.get(country_of(jurisdiction))
    return tidy(_unlabelled(text)) if tidy else " ".join(text.split())


def same_number(one: str, other: str) -> bool:
    """Ignores case, separators and leading zeros."""
    return _comparable(one) == _comparable(other)


def lei(text: str) -> str:
    bare = _unlabelled(text)
    if len(bare) != 20:
        raise ValueError("an LEI has 20 characters")
    return _validated("lei", bare, "LEI")


def iban(text: str, jurisdiction: str) -> str:
    bare = _unlabelled(text).removeprefix("IBAN")
    # Domestic account numbers in Poland are the IBAN without its country.
    domestic = jurisdiction == "PL" and bare.isdigit()
    return _validated("iban", "PL" + bare.zfill(26) if domestic else bare, "IBAN")


def vat_number(text: str, jurisdiction: str) -> str:
    """With its prefix, which is the company's country where none was typed."""
    bare, country = _unlabelled(text), country_of(jurisdiction)
    if bare.startswith("CHE"):
        return _validated("ch.vat", bare, "VAT number")
    if bare.startswith("NO") or (country == "NO" and bare[:1].isdigit()):
        return "NO" + _validated("no.mva", bare.removesuffix("MVA") + "MVA", "VAT number")
    typed_prefix = bare[:2] in EU_VAT_PREFIXES | {"GB", "GR"}
    # A French key may be two letters, which look like a prefix.
    if country == "FR" and len(bare) == 11 and not bare.startswith("FR") and not _is_eu_vat(bare):
        typed_prefix = False
    prefix, digits = (bare[:2], bare[2:]) if typed_prefix else (country, bare)
    prefix = "EL" if prefix == "GR" else prefix
    if prefix in ("GB", "XI"):
        return prefix + _validated("gb.vat", digits, "VAT number")
    if prefix in EU_VAT_PREFIXES:
        # A spreadsheet drops the zeros that begin many Italian numbers.
        digits = digits.zfill(11) if prefix == "IT" else digits
        return _validated("eu.vat", prefix + digits, "VAT number")
    return prefix + bare.removeprefix(prefix)


def _is_eu_vat(number: str) -> bool:
    return bool(importlib.import_module("stdnum.eu.vat").is_valid(number))


def _unlabelled(text: str) -> str:
    # A spreadsheet may write a whole number as `445790.0`.
    if bare := _bare(re.sub(r"^(\d{4,})[.,]00?$", r"\1", _LABEL.sub("", text.strip()))):
        return bare
    raise ValueError("holds only a label, and no number")


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text)).upper()


def _comparable(number: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", _bare(number))


def _validated(kind: str, number: str, label: str) -> str:
    try:
        return str(importlib.import_module(f"stdnum.{kind}").validate(number))
    except InvalidChecksum:
        raise ValueError(f"the check digit of this {label} is wrong; look for a typing error") from None
    except ValidationError:
        raise ValueError(f"this is not the form of a valid {label}") from None


def _british(number: str) -> str:
    parts = re.fullmatch(r"([A-Z]{0,2})([0-9]+)([A-Z]{0,3})", number.lstrip("0"))
    if not parts or len(parts[0]) > 8:
        raise ValueError("a UK company number has at most 8 characters, such as 01234567 or SC123456")
    prefix, digits, suffix = parts.groups()
    return prefix + digits.zfill(8 - len(prefix) - len(suffix)) + suffix


def _polish(number: str) -> str:
    digits = number.removeprefix("KRS")
    if not re.fullmatch(r"[0-9]{1,10}", digits) or not digits.zfill(10).startswith("00"):
        raise ValueError("a KRS number has 10 digits and starts with zeros; a NIP goes in `vat`")
    return digits.zfill(10)


def _french(typed: str) -> str:
    # The town whose court keeps the entry often follows, as in `552 032 534 RCS Paris`.
    number = typed.partition("RCS")[0]
    if len(number) > 11:
        return _validated("fr.siret", number.zfill(14), "SIRET")[:9]
    return _validated("fr.siren", number.zfill(9), "SIREN")


def _norwegian(number: str) -> str:
    return _validated("no.orgnr", number.removeprefix("NO").removesuffix("MVA"), "organisation number")


_NUMBER_RULES: dict[str, Callable[[str], str]] = {
    "GB": _british,
    "PL": _polish,
    "FR": _french,
    "NO": _norwegian,
}
