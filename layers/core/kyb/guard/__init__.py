"""Screening of untrusted text before a model sees it, and of a model's text before a source does."""

from kyb.guard.rules import flag

__all__ = ["flag"]
