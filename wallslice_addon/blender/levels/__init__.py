"""Levels in a .blend: their objects, their sources, and what an artist does to them."""
