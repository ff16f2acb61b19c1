"""Comparisons of training runs, each from a configuration to a table and a plot."""
