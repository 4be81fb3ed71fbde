"""What every layer shares: errors, settings, colour, grids and files."""
