"""Repairs found by pattern, without a tree. Each is harmless when its match lies in a string or a comment."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from namewright.syntax.grammar import Dialect
from namewright.syntax.patch import Insert, Overwrite, Repair, as_plain_word

RESERVED_WORDS = frozenset(
    b"break case catch class const continue debugger default delete do else enum export extends false "
    b"finally for function if import in instanceof new null return super switch this throw true try typeof "
    b"var void while with".split()
)
WORD = rb"[\w$\\\x80-\xff]"
_START, _END = rb"(?<!%s)" % WORD, rb"(?!%s)" % WORD

LINE_END = re.compile(rb"\n|\xe2\x80[\xa8\xa9]")

_RAW_TEXT = ("template_string", "comment", "html_comment", "regex", "jsx_text", "jsx_attribute")

_LOOKAHEAD = 4096

ODD_SPACE = rb"(?:\xc2\xa0|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xaf]|\xe2\x81\x9f|\xe3\x80\x80|\xef\xbb\xbf)"
_ODD_SPACES = re.compile(rb"%s(?:%s| )*+" % (ODD_SPACE, ODD_SPACE))
_CONTINUES = re.compile(rb"[-+*/%^|=>?:,.(\[`]|&&")
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_USING = re.compile(rb"using(?<![\w$]using)(?![\w$])")
_DECLARED_NAME = re.compile(
    rb"(?:[ \t]|%s|/\*.*?\*/)++(?!(?:in|instanceof|(?:of|as|satisfies|from)(?!\s*[=:]|\s+of\s))%s|\xe2\x80)%s"
    % (ODD_SPACE, _END, WORD)
)
_AWAIT_BEFORE = re.compile(rb"%sawait[ \t]+\Z" % _START)

_STATIC_GET = re.compile(rb"static\s+(?=get\s*\n)")
_COMMENTS = re.compile(rb"/\*.*?\*/|((?://|<!--|-->).*?)(?=\r|%s)" % LINE_END.pattern, re.DOTALL)

SPACES = rb"(?:\s|/\*(?:[^*]|\*(?!/))*+\*/|//.*+)*+"
_STRING = rb"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""


def _spaced(pattern: bytes) -> bytes:
    """Each space in the pattern stands for any whitespace and comments."""
    return pattern.replace(b" ", SPACES)


# Strict, or a match that starts in a comment could run on into code.
_NAME = rb"(?:%s++|%s)" % (WORD, _STRING)
_SPECIFIER = rb"(?:type\b )?%s (?:as %s )?" % (_NAME, _NAME)
_SPECIFIERS = re.compile(
    _spaced(rb"(?:import|export) (?:(?:%s++ ,? )?\{ (?:%s(?:, |(?=\})))*+\}|\* as \w+)" % (WORD, _SPECIFIER))
)
_WORDS = re.compile(WORD + b"+")
_ATTRIBUTES = re.compile(_spaced(rb"(?:from|import) (%s) (with|assert) \{" % _STRING))
_BAD_ESCAPE = re.compile(rb"\\\\|\\(u(?![\da-fA-F]{4}|\{[\da-fA-F]+\})|x(?![\da-fA-F]{2}))")
_NO_OPERATOR = rb"(?!(?:in|of|instanceof|as|satisfies|extends)%s)" % _END
_PRIMITIVES = b"any|boolean|never|number|object|string|symbol|unknown"
_VARIANCE = re.compile(rb"[<,]%s(?:const\s+)?(in\s+out|in|out)\s+%s%s" % (SPACES, _NO_OPERATOR, WORD))


class _StandIn(NamedTuple):
    """The pattern's group is read as `text`, made to fit, and becomes one `token` if given."""

    pattern: bytes
    text: bytes
    token: str = ""


_STAND_INS = (
    # Words that are plainly no keywords where they stand.
    _StandIn(
        rb"(async|await|get|set|static|let|of|abstract|accessor|declare|module|namespace|override|type|as|"
        rb"readonly|public|private|protected|interface|satisfies|yield)(?=\s*(?:[=,;:)\]}]|\.(?![\d.])))",
        b"_",
    ),
    _StandIn(
        rb"(yield|await)\s*(?:[%&|^?>]|(?:\+\+|--)\s*[^\w\s$(]|\(\)(?!\s*=>)|\b(?:of|in|instanceof)\b)", b"_"
    ),
    _StandIn(rb"(yield|await)\s*/(?![/*])[^/\n]*+(?!/)", b"_"),  # no second slash, so no regular expression
    _StandIn(rb"(undefined)\s*=", b"_"),
    _StandIn(rb"for\s*\(\s*(?:(?:var|let|const)\s+)(of)\s+(?:of|in)\b", b"_"),
    _StandIn(rb"(?:new|extends)\s+(yield|await)%s" % _END, b"_"),
    # A `let` that ends its line.
    _StandIn(
        rb"(?<![^\n;{}])[ \t]*(let)(?=[ \t]*[\r\n/])%s%s[\w${]" % (SPACES, _NO_OPERATOR), b"var", "'let'"
    ),
    # Syntax that the grammars lack.
    _StandIn(rb"@[\w$.]+\.(#)", b"_"),
    _StandIn(rb"(import\s+defer)\s*\*", b"import", "'import'"),
    _StandIn(rb"(import\s+source)\s+%s+\s+from\b" % WORD, b"import", "'import'"),
    _StandIn(rb"(import)\s*\.\s*(?:source|defer)\b", b"_", "import"),
    _StandIn(
        rb"((?:(?:static|abstract|override|declare)\s+)*accessor)[ \t]+%s[\w$#\['\"]" % _NO_OPERATOR,
        b"static",
        "'accessor'",
    ),
    _StandIn(rb"(?:(?<=<)|(?<=</))(this)\.", b"_", "this"),
)
_TYPESCRIPT_STAND_INS = (
    _StandIn(rb"(export\s+type)\s*\*", b"export", "'export'"),
    _StandIn(rb"(abstract\s+override)\s", b"abstract", "'abstract'"),
    # A parameter named like a type: `(number) => void`.
    _StandIn(rb"(%s)(?=(?:,[\w\s,]*)?\)\s*=>)" % _PRIMITIVES, b"_"),
    # The label of a tuple's element.
    _StandIn(
        rb"(?:(?<=[\[,])|(?<=\.\.\.))\s*(%s|%s)\??:" % (b"|".join(sorted(RESERVED_WORDS)), _PRIMITIVES), b"_"
    ),
    # An index signature, which the grammar allows one modifier.
    _StandIn(rb"(static(?:\s+readonly)?)\s*\[\s*%s+\s*:" % WORD, b"readonly", "'static'"),
    # Pairs of modifiers that the grammar lacks.
    _StandIn(rb"(keyof\s+readonly)\s", b"keyof", "'keyof'"),
    # `new new A`, whose second `new` the grammar takes for a name.
    _StandIn(rb"(new)\s+(?=new\b)", b"~", "'new'"),
    # `import("a").B<C>` and `import("a").B[]` as types.
    _StandIn(
        rb"""(import\(\s*(["'])[^"'\n]*\2(?:\s*,\s*\{[^()]*\})?\s*\))(?=\[|\.(?!then\b|catch\b|finally\b))""",
        b"_",
        "import_type",
    ),
)
# The text goes in at the end of each match.
_INSERTIONS = (
    (rb"@(?=\()", b"_"),
    (_spaced(rb"export default (?:async )?function(?: \*)?(?= [(<])"), b" _"),
    (_spaced(rb"export default (?:abstract )?class\b(?= (?:[{<]|extends\b|implements\b))"), b" _"),
    # In a JSX attribute, the grammar lets an ampersand escape the closing quote.
    (rb"""&(?=["'])""", b" "),
)
_TYPESCRIPT_INSERTIONS = (
    (rb"[\n;{}][ \t]*(?=global\s*\{)", b"declare "),
    (rb"\w<(?=<\w+(?:>\(|\s+extends\b))", b" "),
)


def joined_lines(text: bytes, start: int, end: int) -> list[Repair]:
    """Hides the line ends between two tokens, where the scanner would wrongly insert a semicolon."""
    repairs: list[Repair] = [
        Overwrite(match.start(), b" " * len(match[0])) for match in LINE_END.finditer(text, start, end)
    ]
    for match in _COMMENTS.finditer(text, start, end):
        if match[1]:
            repairs += [Overwrite(match.start(), b"/*".ljust(len(match[1]))), Insert(match.end(), b"*/")]
    return repairs


def before_parsing(text: bytes) -> Iterator[Repair]:
    """What is cheap to look for in every file."""
    if b"\0" in text:  # the scanner takes it for the end of the file
        yield from (Overwrite(match.start(), b"\1" * len(match[0])) for match in re.finditer(b"\0+", text))
    yield from (Overwrite(match.start(), b"\n") for match in _LONE_RETURN.finditer(text))
    # The scanner knows only ASCII spaces. Those that could be all of a JSX text must stay.
    for match in () if text.isascii() else _ODD_SPACES.finditer(text):
        start, end = match.span()
        if _CONTINUES.match(text, end) or text[start - 1 : start].isalnum():
            yield Overwrite(start, b" " * (end - start))
    # The grammar makes one token of `static get` and a newline, unless a space that it lacks comes between.
    yield from (Insert(match.end(), "\ufeff".encode()) for match in _STATIC_GET.finditer(text))
    # One grammar takes any `using` for a keyword, and the other makes no declaration of it.
    for match in _USING.finditer(text):
        start, end = match.span()
        if not _DECLARED_NAME.match(text, end):
            yield as_plain_word(start)
            continue
        if awaited := _AWAIT_BEFORE.search(text, max(start - 20, 0), start):
            start = awaited.start()
        yield Overwrite(start, b"const".ljust(end - start), "'using'")


def after_failing(text: bytes, length: int, dialect: Dialect) -> Iterator[Repair]:
    """What is worth a search only in a file that did not parse, within its first `length` bytes."""
    return (repair for repair in _search(text[: length + _LOOKAHEAD], dialect) if repair.offset < length)


def _search(text: bytes, dialect: Dialect) -> Iterator[Repair]:
    for match in _SPECIFIERS.finditer(text):
        words = _WORDS.finditer(text, match.start() + len("import"), match.end())
        yield from (as_plain_word(word.start()) for word in words if word[0] in RESERVED_WORDS - {b"default"})
    for match in _ATTRIBUTES.finditer(text):
        yield from joined_lines(text, match.end(1), match.start(2))
        yield Insert(match.start(2), b";import" + match[1][:1] * 2)
        if match[2] == b"assert":
            yield Overwrite(match.start(2), b"with  ", "'assert'")
    for match in _BAD_ESCAPE.finditer(text):
        if match[1]:
            yield Overwrite(match.start(), b"__", only_in=_RAW_TEXT)

    is_typescript = dialect != "javascript"
    for pattern, stand_in, token in _STAND_INS + _TYPESCRIPT_STAND_INS * is_typescript:
        padding = b"_" if stand_in == b"_" else b" "
        for match in re.finditer(_START + pattern, text):
            length = len(match[1])
            yield Overwrite(match.start(1), stand_in[:length].ljust(length, padding), token)
            if stand_in[length:]:
                yield Insert(match.end(1), stand_in[length:])
    for pattern, addition in _INSERTIONS + _TYPESCRIPT_INSERTIONS * is_typescript:
        yield from (Insert(match.end(), addition) for match in re.finditer(pattern, text))
    for match in _VARIANCE.finditer(text) if is_typescript else ():
        yield Overwrite(match.start(1), b"_" * len(match[1]), "'in'" if match[1] == b"in" else "'out'")
        yield Insert(match.end(1), b",")
