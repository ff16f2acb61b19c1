"""Python: its functions, scopes and hazards."""
