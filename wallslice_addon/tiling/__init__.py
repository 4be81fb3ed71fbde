"""Tile map -> masks, corners, pieces and floor fill."""
