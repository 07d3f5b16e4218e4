"""Looks up one corporate owner of the layer that `trace` planned."""

from functools import partial

from kyb.ownership.visit import look_up
from kyb.steps.asking import AskingContext
from kyb.steps.trace import LAYER, VISIT


def lookup(context: AskingContext, layer: int, position: int) -> None:
    target = context.folder.require(LAYER, layer).targets[position]
    with_officers = context.setup.reads_parents_officers
    visit = partial(look_up, target, context.registries, with_officers=with_officers)
    context.folder.once(VISIT, visit, layer, position)
