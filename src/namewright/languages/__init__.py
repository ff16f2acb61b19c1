"""What each language means by a name: scoping, hazards and reserved words."""
