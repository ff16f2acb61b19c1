"""C: its functions, scopes and hazards."""
