"""The commands that make the shipped files. Run each as `python -m scripts.NAME`."""
