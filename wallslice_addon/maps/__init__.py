"""File -> tile map, and back."""
