"""Pictures of levels, and the renders that sprites are made from."""
