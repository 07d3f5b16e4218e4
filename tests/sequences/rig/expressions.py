"""DynamoDB's condition and update expressions, turned into Python functions once for each text."""

import copy
import operator
import re
from decimal import Decimal
from functools import cache, reduce

_TOKEN = re.compile(r"<>|<=|>=|[#:]?\w+|\S")
_COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SETS = ("SS", "NS", "BS")


def condition(text, params):
    """A function that says whether an item meets it."""
    holds, values = _parsed(text, _names(params), "condition"), params.get("ExpressionAttributeValues")
    return lambda item: holds(item, values)


def updated(item, params):
    """A new item. As in DynamoDB, every operand is read from the old one."""
    result = copy.deepcopy(item)
    for change in _parsed(params["UpdateExpression"], _names(params), "update"):
        change(item, params.get("ExpressionAttributeValues"), result)
    return result


def plain(value):
    """What an attribute is compared and sorted by."""
    if value is None:
        return None
    [(kind, content)] = value.items()
    return Decimal(content) if kind == "N" else content


def _names(params):
    return tuple(params.get("ExpressionAttributeNames", {}).items())


@cache
def _parsed(text, names, rule):
    parser = _Parser(text, dict(names))
    parsed = getattr(parser, rule)()
    if parser.tokens:
        raise NotImplementedError(f"Cannot read {text!r} from {parser.tokens[0]!r} on")
    return parsed


class _Parser:
    def __init__(self, text, names):
        self.tokens, self.names = _TOKEN.findall(text), names

    def take(self, word):
        found = bool(self.tokens) and self.tokens[0].upper() == word
        if found:
            self.tokens.pop(0)
        return found

    def series(self, parse, separator):
        parts = [parse()]
        while self.take(separator):
            parts.append(parse())
        return parts

    def condition(self):
        return reduce(_either, self.series(lambda: reduce(_both, self.series(self.test, "AND")), "OR"))

    def test(self):
        if self.take("NOT"):
            inner = self.test()
            return lambda *given: not inner(*given)
        if self.take("("):
            inner = self.condition()
            self.take(")")
            return inner
        left = self.operand()
        if self.take("BETWEEN"):
            low, _, high = self.operand(), self.take("AND"), self.operand()
            return lambda *given: (
                _compare("<=", low(*given), left(*given)) and (_compare("<=", left(*given), high(*given)))
            )
        if self.take("IN"):
            choices = self.arguments()
            return lambda *given: any(_compare("=", left(*given), choice(*given)) for choice in choices)
        if self.tokens and self.tokens[0] in _COMPARISONS:
            sign, right = self.tokens.pop(0), self.operand()
            return lambda *given: _compare(sign, left(*given), right(*given))
        return left

    def arguments(self):
        self.take("(")
        arguments = self.series(self.operand, ",")
        self.take(")")
        return arguments

    def operand(self):
        if self.tokens[0].startswith(":"):
            name = self.tokens.pop(0)
            return lambda _, values: values[name]
        if self.tokens[1:2] == ["("]:
            function, arguments = _FUNCTIONS[self.tokens.pop(0)], self.arguments()
            return lambda *given: function(*(argument(*given) for argument in arguments))
        path = self.path()
        if len(path) == 1:
            return lambda item, _: item.get(path[0])
        return lambda item, _: _read(item, path)

    def path(self):
        return [self.names.get(name, name) for name in self.series(lambda: self.tokens.pop(0), ".")]

    def update(self):
        changes = []
        while self.tokens:
            verb = self.tokens.pop(0).upper()
            changes += self.series(lambda verb=verb: self.change(verb), ",")
        return changes

    def change(self, verb):
        path = self.path()
        if verb == "REMOVE":
            return lambda _, __, result: _write(result, path, None)
        self.take("=")
        value = self.sum()
        combine = {"SET": lambda _, new: new, "ADD": _added, "DELETE": _without}[verb]
        return lambda old, values, result: _write(result, path, combine(_read(old, path), value(old, values)))

    def sum(self):
        left = self.operand()
        for sign, combine in (("+", operator.add), ("-", operator.sub)):
            if self.take(sign):
                right = self.operand()
                return lambda *given: {"N": str(combine(plain(left(*given)), plain(right(*given))))}
        return left


def _both(first, second):
    return lambda item, values: first(item, values) and second(item, values)


def _either(first, second):
    return lambda item, values: first(item, values) or second(item, values)


def _compare(sign, left, right):
    if left is None or right is None or left.keys() != right.keys():
        return sign == "<>"
    return _COMPARISONS[sign](plain(left), plain(right))


def _read(item, path):
    value = {"M": item}
    for name in path:
        value = value and value.get("M", {}).get(name)
    return value


def _write(item, path, value):
    parent = _read(item, path[:-1])["M"]
    if value is None:
        parent.pop(path[-1], None)
    else:
        parent[path[-1]] = value


def _added(old, more):
    if old is None:
        return more
    [kind] = more
    return {kind: sorted({*old[kind], *more[kind]}) if kind in _SETS else str(plain(old) + plain(more))}


def _without(old, doomed):
    [kind] = doomed
    left = [member for member in plain(old) or () if member not in doomed[kind]]
    return {kind: left} if left else None


_FUNCTIONS = {
    "attribute_exists": lambda value: value is not None,
    "attribute_not_exists": lambda value: value is None,
    "attribute_type": lambda value, kind: plain(kind) in (value or ()),
    "begins_with": lambda value, start: value is not None and plain(value).startswith(plain(start)),
    "contains": lambda whole, part: (
        whole is not None and (part if "L" in whole else plain(part)) in plain(whole)
    ),
    "if_not_exists": lambda value, default: value or default,
    "list_append": lambda first, second: {"L": first["L"] + second["L"]},
    "size": lambda value: value and {"N": str(len(plain(value)))},
}
