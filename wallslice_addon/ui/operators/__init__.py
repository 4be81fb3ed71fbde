"""Buttons and menu entries. Each is one call of `api`."""
