"""What a file says of its own origin, in any medium."""
