"""Formulas, truth tables, gates and their minimal weights."""
