"""The languages whose functions namewright names."""

from pathlib import PurePath

from namewright.errors import NamewrightError
from namewright.languages.c.functions import C
from namewright.languages.csharp.functions import CSHARP
from namewright.languages.java.functions import JAVA
from namewright.languages.javascript.functions import JAVASCRIPT, TYPESCRIPT
from namewright.languages.language import Language
from namewright.languages.python.functions import PYTHON

LANGUAGES = {language.name: language for language in (JAVA, PYTHON, JAVASCRIPT, TYPESCRIPT, CSHARP, C)}
_BY_SUFFIX = {suffix: language for language in LANGUAGES.values() for suffix in language.grammars}
_BY_SPELLING = {
    spelling: language
    for language in LANGUAGES.values()
    for spelling in (language.name, language.title.lower(), language.suffix[1:])
}


def language_of(path: str | PurePath) -> Language | None:
    return _BY_SUFFIX.get(PurePath(path).suffix.lower())


def find_language(spelling: str) -> Language | None:
    """By its name, its title or its usual suffix: `csharp`, `C#` or `cs`."""
    return _BY_SPELLING.get(spelling.strip().lower())


def language_named(spelling: str) -> Language:
    if language := find_language(spelling):
        return language
    raise NamewrightError(f"{spelling!r} is no language of namewright's; there are {', '.join(LANGUAGES)}")
