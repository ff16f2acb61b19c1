"""Choosing legal names, editing, and verifying the result."""

from namewright.rewrite.apply import rewrite
from namewright.rewrite.choose import Choice, choose_names

__all__ = ["Choice", "choose_names", "rewrite"]
