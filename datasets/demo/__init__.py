"""The demo album. Installs as `annotator.datasets`.

The package starts here: a package at `datasets/` would hide Hugging Face's of that name in a checkout.
"""
