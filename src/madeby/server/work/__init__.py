"""Scanning in worker processes, for this machine or for a cluster."""
