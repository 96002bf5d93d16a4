"""The manual's screenshots. Each module's `capture(window, save)` drives the window on the demo project."""
