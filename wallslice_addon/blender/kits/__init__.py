"""Kits in a .blend: generated, or fitted from the meshes of an artist."""
