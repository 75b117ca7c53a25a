"""The database: the one record of keys, history and unfinished work."""
