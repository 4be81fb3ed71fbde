"""Sheet layouts, and all that is done to sprites once they are rendered."""
