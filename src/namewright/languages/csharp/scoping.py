"""All that is needed to name C#'s variables."""

import re
from functools import partial

from namewright.languages.csharp.binder import bind
from namewright.languages.csharp.functions import CSHARP
from namewright.languages.csharp.hazards import find_hazards
from namewright.languages.csharp.reading import parse
from namewright.languages.decompiled import looks_decompiled
from namewright.languages.language import word_set
from namewright.languages.scoping import Scoping

_KEYWORDS = word_set(
    """abstract as base bool break byte case catch char checked class const continue decimal default delegate
    do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int
    interface internal is lock long namespace new null object operator out override params private protected
    public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw
    true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while
    __arglist __makeref __reftype __refvalue"""
)
# Legal as names, but they are keywords in some places where a variable can stand.
_CONTEXTUAL = word_set(
    "_ and async await dynamic nameof nint not nuint or partial scoped var when with yield"
)

_UNMISTAKABLE = re.compile(
    r"[VAP]_\d+ | local_\d+(?:_\d+)? | _param\d+ | CS\$.* | arg_[0-9A-F]+_\d+ | expr_[0-9A-F]{2,}", re.VERBOSE
)
_AMBIGUOUS = re.compile(
    r"""(?:num|text|str|flag|array|list|obj|val|value|item|result|ex|ptr|dictionary|enumerator|current|type
        |stringBuilder|[a-z]+Array|ch|chArray|index|local|param|arg)\d*""",
    re.VERBOSE,
)

SCOPING = Scoping(
    language=CSHARP,
    parse=parse,
    bind=bind,
    find_hazards=find_hazards,
    looks_machine_made=partial(looks_decompiled, unmistakable=_UNMISTAKABLE, ambiguous=_AMBIGUOUS),
    is_reserved=(_KEYWORDS | _CONTEXTUAL).__contains__,
)
