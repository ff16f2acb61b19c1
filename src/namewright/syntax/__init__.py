"""Bytes to a flat tree, and back to laid-out text."""
