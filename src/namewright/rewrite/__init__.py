"""Choosing legal names, editing the text and checking the result."""
