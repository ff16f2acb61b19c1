"""Java: its functions, scopes and hazards."""
