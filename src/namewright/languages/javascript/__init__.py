"""JavaScript, JSX and TypeScript."""

from namewright.languages.javascript.binder import bind
from namewright.languages.javascript.source_type import SourceType, detect_source_type

__all__ = ["SourceType", "bind", "detect_source_type"]
