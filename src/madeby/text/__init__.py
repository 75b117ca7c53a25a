"""Signals for text, one file each."""
