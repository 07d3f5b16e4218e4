"""Measures a researcher on invented companies whose truth is known."""
