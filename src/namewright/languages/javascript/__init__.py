"""JavaScript, JSX and TypeScript."""

from namewright.languages.javascript.binder import bind
from namewright.languages.javascript.machine_made import looks_machine_made
from namewright.languages.javascript.program import Program, analyse
from namewright.languages.javascript.source_type import SourceType, detect_source_type

__all__ = ["Program", "SourceType", "analyse", "bind", "detect_source_type", "looks_machine_made"]
