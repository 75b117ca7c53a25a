"""Trained weights, thresholds, and the public models they build on."""
