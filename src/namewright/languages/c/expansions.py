"""What becomes of the names in a function once its macros are expanded."""

import re
from dataclasses import dataclass, field

from namewright.languages.c.keywords import ASSEMBLY, TAGS, is_name, looks_like_macro
from namewright.languages.c.macros import FORK, FROM_MACRO, Token
from namewright.languages.c.tokens import is_word, partners

BEFORE_OTHER_NAME = TAGS | {".", "->", "goto"}  # after these a name is a tag, a field or a label

_BEFORE_LABEL = frozenset([";", "{", "}", ":", ",", FORK])
_WORD = re.compile(r"(?<![\w\\%])[A-Za-z_]\w*")


@dataclass
class Roles:
    implied: set[str] = field(default_factory=set)  # written by a macro, or inside an instruction's string
    as_members: set[int] = field(default_factory=set)  # the file's tokens that name a field or the like
    ordinary: list[Token] = field(default_factory=list)  # the other names, but for the macros' own variables
    called: set[str] = field(default_factory=set)


def roles_in(tokens: list[Token]) -> Roles:
    roles, words = Roles(), [token.text for token in tokens] + ["", ""]
    closing, names = partners(words), set(filter(is_name, set(words)))
    temporaries, is_external = set(), False
    members_end = annotation_end = instruction_end = -1
    for at, token in enumerate(tokens):
        word, before, after = token.text, words[at - 1], words[at + 1]
        is_macros = token.origin == FROM_MACRO
        if word in names:
            is_label = after == ":" and before in _BEFORE_LABEL  # or the end of a nested `?:`
            if before in BEFORE_OTHER_NAME or is_label or at < members_end or is_external:
                roles.as_members.add(token.origin)
            if before in BEFORE_OTHER_NAME:
                continue
            if at > annotation_end or looks_like_macro(word):
                roles.ordinary.append(token)
            if after == "(":
                roles.called.add(word)
            if is_macros:
                roles.implied.add(word)
                is_declared = (is_word(before) or before in ("*", ")")) and after in ("=", ";", ",", "[")
                if (is_declared or is_label) and not looks_like_macro(word):
                    temporaries.add(word)
        elif word == "{" and is_macros and not TAGS.isdisjoint((before, words[at - 2])):
            members_end = max(members_end, closing.get(at, len(words)))
        elif word in ("extern", ";"):
            is_external = word == "extern"
        elif word == "__attribute__":
            annotation_end = closing.get(at + 1, at)
        elif word in ASSEMBLY or word == "_Pragma":
            opening = next((ahead for ahead in range(at + 1, at + 5) if ahead in closing), at)
            instruction_end = closing.get(opening, at)
        elif at < instruction_end and word.endswith('"'):
            roles.implied.update(_WORD.findall(word))
    roles.ordinary = [token for token in roles.ordinary if token.text not in temporaries]
    return roles
