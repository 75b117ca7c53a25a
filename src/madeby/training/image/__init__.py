"""Training for pictures."""
