"""Training, evaluating and keeping mixtures."""
