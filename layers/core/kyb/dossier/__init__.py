"""A run's page. Alone it is the dossier; the console adds its controls to the same templates."""

from kyb.dossier.run import render_dossier

__all__ = ["render_dossier"]
