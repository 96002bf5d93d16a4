"""Finding, decoding and previewing photos."""
