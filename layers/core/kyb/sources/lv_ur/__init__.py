"""The open data of Latvia's Register of Enterprises."""

from kyb.sources.lv_ur.client import LatvianRegister

__all__ = ["LatvianRegister"]
