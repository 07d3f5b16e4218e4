"""A run's page. Alone it is the dossier; the console adds its controls to the same templates."""
