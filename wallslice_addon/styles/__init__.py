"""What a wall looks like: its profile, its patterns and its colours."""
