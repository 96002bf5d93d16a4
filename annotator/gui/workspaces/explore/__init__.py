"""Live summaries, and what η, ν and λ do to them."""
