"""Training for text."""
