"""Profile -> pieces; plan -> floors, merged level and colliders. Lengths are in tiles."""
