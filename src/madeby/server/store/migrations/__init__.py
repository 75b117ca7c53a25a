"""Alembic migrations; the database applies them when it is opened."""
