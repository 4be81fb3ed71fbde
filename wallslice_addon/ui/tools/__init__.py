"""The tools of the viewport, and what they draw over it."""
