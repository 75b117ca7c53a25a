"""The HTTP API, its database and its workers."""
