"""Training for speech."""
