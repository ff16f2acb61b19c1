"""Gives code good names."""
