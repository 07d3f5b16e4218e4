"""Invented numbers whose check digits are right."""

from stdnum.br import cnpj as brazilian
from stdnum.cz import dic
from stdnum.gr import vat
from stdnum.lv import pvn
from stdnum.no import orgnr as norwegian


def ico(serial):
    body = f"88{serial:05}"
    return body + dic.calc_check_digit_legal(body)


def regcode(serial):
    return next(filter(pvn.is_valid, (f"4999{serial:05}{end:02}" for end in range(100))))


def afm(serial):
    body = f"9999{serial % 10_000:04}"
    return body + vat.calc_check_digit(body)


def cnpj(serial):
    body = f"99{serial:06}0001"
    return body + brazilian.calc_check_digits(body)


def orgnr(serial):
    return next(filter(norwegian.is_valid, (f"999{serial:04}{end:02}" for end in range(100))))
