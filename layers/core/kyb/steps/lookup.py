"""Looks up one corporate owner of the layer that `trace` planned."""

from kyb.ownership.walk import look_up
from kyb.steps.context import Context
from kyb.steps.trace import LAYER, VISIT


def lookup(context: Context, layer: int, position: int) -> None:
    target = context.case.require(LAYER, layer).targets[position]
    context.case.once(VISIT, lambda: look_up(target, context.registries), layer, position)
