"""The rules of a study, as plain functions and frozen dataclasses."""
