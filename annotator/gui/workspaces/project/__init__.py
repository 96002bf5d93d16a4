"""Overview: where the study stands, who takes part, and what waits for the lead."""
