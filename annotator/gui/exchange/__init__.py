"""The dialogs for exporting, importing and withdrawing."""
