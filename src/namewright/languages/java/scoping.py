"""All that is needed to name Java's variables."""

import re
from functools import partial

from namewright.languages.decompiled import looks_decompiled
from namewright.languages.java.binder import bind
from namewright.languages.java.functions import JAVA
from namewright.languages.java.hazards import find_hazards
from namewright.languages.java.reading import parse
from namewright.languages.language import word_set
from namewright.languages.scoping import Scoping

_RESERVED = JAVA.reserved | word_set("_ var when")

_UNMISTAKABLE = re.compile(
    r"""var\d+(?:_\d+|x+)? | arg\d+ | p_\d+_\d*_? | lvt_\d+_\d+_? | \$\$\d+
    | param(?:\d*(?:Int|Long|Short|Byte|Char|Float|Double|Boolean|String|Object)\d+|\d*ArrayOf[A-Z]\w*)
    | local(?:Object\d+|ArrayOf[A-Z]\w*)
    | arrayOf(?:Int|Long|Short|Byte|Char|Float|Double|String|Object)\d+""",
    re.VERBOSE,
)
_AMBIGUOUS = re.compile(
    r"""(?:param\d*|local|arrayOf)[A-Z]\w* | param\d+ | [a-z]\w*(?:Var|Arr|Array)\d*
    | (?:[in]|str|string|obj|object|bl|bool|by|ch|sb|it|th|ex|cls|clazz|num|array|list|map|set|iterator|entry
        |value|arrayList|hashMap|stringBuilder|stringBuffer|exception|throwable|arr[a-z]+)\d*""",
    re.VERBOSE,
)

SCOPING = Scoping(
    language=JAVA,
    parse=parse,
    bind=bind,
    find_hazards=find_hazards,
    looks_machine_made=partial(looks_decompiled, unmistakable=_UNMISTAKABLE, ambiguous=_AMBIGUOUS),
    is_reserved=_RESERVED.__contains__,
)
