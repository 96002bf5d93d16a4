"""Teams with no server: making packets, sending work back, and merging it."""
