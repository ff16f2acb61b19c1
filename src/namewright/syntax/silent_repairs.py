"""Repairs for text that tree-sitter accepts but reads otherwise than the language does."""

from collections.abc import Iterator

import numpy as np

from namewright.syntax.patch import Insert, Misread, Overwrite, Patch, Repair, as_plain_word
from namewright.syntax.positions import line_starts
from namewright.syntax.text_repairs import joined_lines
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree

_FUNCTIONS = (
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "arrow_function",
    "method_definition",
)
# Keywords that mean something else, or end their statement, when a newline follows.
_SAME_LINE_KEYWORDS = ("'return'", "'yield'", "'throw'", "'break'", "'continue'", "'async'", "'accessor'")
_SAME_LINE_DECLARATIONS = ("'type'", "'declare'", "'abstract'", "'namespace'", "'module'", "'interface'")


def repair_misreadings(tree: Tree, patch: Patch, module: bool | None) -> list[Repair]:
    """The repairs of the first sort that is needed, since one misreading can look like another."""
    if len(tree) == 1:
        return []
    reading = _Reading(tree, patch, module)
    for find in (reading.html_comments, reading.await_and_yield, reading.statements):
        if repairs := patch.untried(find()):
            return repairs
    return []


class _Reading:
    def __init__(self, tree: Tree, patch: Patch, module: bool | None) -> None:
        self.tree, self.patch = tree, patch
        self.tokens = tree.leaves[~tree.is_kind(*COMMENTS, at=tree.leaves)]
        self.is_module = (
            bool(len(tree.find("import_statement", "export_statement"))) if module is None else module
        )

    def tokens_of(self, *kinds: str) -> Indices:
        return self.tokens[self.tree.is_kind(*kinds, at=self.tokens)]

    def token_after(self, nodes: Indices) -> Indices:
        """At the end of the file, its last token."""
        return self.tokens.take(np.searchsorted(self.tokens, self.tree.stop[nodes]), mode="clip")

    def token_before(self, nodes: Indices) -> Indices:
        return self.tokens.take(np.searchsorted(self.tokens, nodes) - 1, mode="clip")

    def spelled(self, word: bytes, nodes: Indices) -> Indices:
        """Those of the nodes that have this text in the source, whatever repairs made of it."""
        tree = self.tree
        nodes = nodes[tree.end[nodes] - tree.start[nodes] == len(word)]
        data = np.frombuffer(self.patch.source, np.uint8)
        offsets = self.patch.original(tree.start[nodes])[:, None] + np.arange(len(word))
        matching: Indices = nodes[(data.take(offsets, mode="clip") == list(word)).all(axis=1)]
        return matching

    def ends_line(self, nodes: Indices) -> Mask:
        end, following = self.tree.end[nodes], self.tree.start[self.token_after(nodes)]
        lines = line_starts(self.tree.source)
        ends: Mask = np.searchsorted(lines, end, "right") < np.searchsorted(lines, following, "right")
        return ends

    def html_comments(self) -> Iterator[Repair]:
        if not self.is_module and b"<!--" in self.tree.source:
            starts = self.tree.start[self.tokens_of("'<'")].tolist()
            yield from (Overwrite(at, b"//") for at in starts if self.tree.source.startswith(b"<!--", at))

    def await_and_yield(self) -> Iterator[Repair]:
        """They are keywords in async functions and generators, and variables elsewhere."""
        tree = self.tree
        if b"await" not in self.patch.source and b"yield" not in self.patch.source:
            return
        is_inside = tree.is_kind(*_FUNCTIONS)[tree.parent] & tree.in_field("body", "parameters", "parameter")
        owner = tree.parent[tree.nearest(is_inside)]
        names = self.tokens_of("identifier")
        for word, marker, stand_in in (("yield", "'*'", b"yield"), ("await", "'async'", b"void ")):
            as_name = self.spelled(word.encode(), names)
            as_keyword = tree.find(f"{word}_expression") + 1
            is_declared = tree.in_field("name", "alias", at=as_name)
            allows_keyword = np.zeros(len(tree), np.bool_)
            allows_keyword[tree.parent[self.tokens_of(marker)]] = True
            allows_keyword[0] = word == "await" and self.is_module
            for node in as_name[allows_keyword[owner[as_name]] & ~is_declared].tolist():
                yield Overwrite(int(tree.start[node]), stand_in, f"'{word}'")
            # A script may await at its top level too, unless it has a variable of that name there.
            allows_keyword[0] |= word == "await" and not (owner[as_name] == 0).any()
            yield from map(as_plain_word, tree.start[as_keyword[~allows_keyword[owner[as_keyword]]]].tolist())

    def statements(self) -> Iterator[Repair]:
        starts = self.tree.start[self.tree.find("expression_statement")]
        yield from self.blocks(starts)
        yield from self.definitions(starts)
        yield from self.let_declarations(starts)
        yield from self.line_ends()
        yield from self.modifiers()
        yield from self.regex_flags()
        if "type_arguments" in self.tree.kind_names:
            yield from self.typescript_expressions()

    def typescript_expressions(self) -> Iterator[Repair]:
        tree = self.tree
        # The grammar ends a statement at `new` and a newline. After any prefix operator it reads on.
        words = self.spelled(b"new", tree.find("identifier"))
        words = words[self.ends_line(words) & ~tree.in_field("name", "alias", at=words)]
        yield from (Overwrite(at, b"~  ", "'new'") for at in tree.start[words].tolist())
        # It reads a tag with a type argument as two comparisons.
        closers = self.tokens_of("'>'")
        closers = closers[tree.is_kind("'`'", at=self.token_after(closers))]
        openers = self.tokens_of("'<'")
        closers = closers[tree.is_kind("binary_expression", at=tree.parent[closers])]
        closers = closers[np.isin(tree.parent[closers] + 1, tree.parent[openers])]
        yield from (Insert(at, b"()") for at in tree.end[closers].tolist())

    def blocks(self, statement_starts: Indices) -> Iterator[Repair]:
        """A brace that starts a statement or an arrow's body opens a block, never an object."""
        tree = self.tree
        objects = tree.find("object", "object_pattern")
        follows_arrow = tree.is_kind("'=>'", at=self.token_before(objects))
        blocks = objects[follows_arrow | np.isin(tree.start[objects], statement_starts)]
        while len(blocks):
            yield from (Insert(at + 1, b";") for at in tree.start[blocks].tolist())
            labelled = blocks[tree.stop[blocks] > blocks + 5] + 5  # past `{`, the pair, its key and `:`
            blocks = labelled[tree.is_kind("object", at=labelled) & tree.is_kind("':'", at=labelled - 1)]

    def definitions(self, statement_starts: Indices) -> Iterator[Repair]:
        """A function or class that starts a statement or a default export also ends it."""
        tree = self.tree
        nodes = tree.find("function_expression", "generator_function", "class")
        is_exported = tree.is_kind("'default'", at=self.token_before(nodes))
        is_exported &= ~tree.is_kind("export_statement", at=tree.parent[nodes])
        for node in nodes[is_exported | np.isin(tree.start[nodes], statement_starts)].tolist():
            if tree.source[tree.end[node] : tree.end[node] + 1] == b";":
                offset = self.patch.original_offset(int(tree.start[node]))
                raise Misread(offset, "a function or class that starts a statement needs a name")
            yield Insert(int(tree.end[node]), b";")

    def let_declarations(self, statement_starts: Indices) -> Iterator[Repair]:
        tree = self.tree
        words = self.spelled(b"let", self.tokens_of("identifier"))
        words = words[np.isin(tree.start[words], statement_starts)]
        following = self.token_after(words)
        is_listed = tree.is_kind(
            "program", "statement_block", "switch_case", "switch_default", at=tree.parent[tree.parent[words]]
        )
        declares = tree.is_kind("'['", at=following) | (
            is_listed & tree.is_kind("identifier", "'{'", at=following)
        )
        yield from (
            Overwrite(at, b"var", "'let'")
            for at in tree.start[words[declares & (following > words)]].tolist()
        )

    def regex_flags(self) -> Iterator[Repair]:
        """A word that touches a comment is no flag of the regular expression before that."""
        flags = self.tree.find("regex_flags")
        parted = flags[self.tree.is_kind(*COMMENTS, at=flags - 1)]
        yield from (Insert(at, b" ") for at in self.tree.start[parted].tolist())

    def modifiers(self) -> Iterator[Repair]:
        """`static`, `get` and `set` belong to the member on the next line, if it can take them."""
        tree = self.tree
        fields = tree.find("field_definition", "public_field_definition")
        names = tree.stop[fields] - 1
        names = names[(tree.parent[names] == fields) & tree.in_field("name", "property", at=names)]
        names = names[~tree.is_kind("';'", "','", "'}'", "'@'", at=self.token_after(names))]
        statics = self.spelled(b"static", names)
        accessors = np.append(self.spelled(b"get", names), self.spelled(b"set", names))
        words = np.append(
            statics[~tree.is_kind("'static'", at=self.token_before(statics))],
            accessors[~tree.is_kind("'*'", at=self.token_after(accessors))],
        )
        words = words[~np.isin(self.token_before(words), words)]  # these may be the names of those before
        for word, following in zip(words.tolist(), self.token_after(words).tolist(), strict=True):
            yield from joined_lines(tree.source, int(tree.end[word]), int(tree.start[following]))

    def line_ends(self) -> Iterator[Repair]:
        """Newlines at which a statement ends, though the grammar read on."""
        tree = self.tree
        keywords = self.tokens_of(*_SAME_LINE_KEYWORDS, *_SAME_LINE_DECLARATIONS)
        following = self.token_after(keywords)
        goes_on = (following < tree.stop[tree.parent[keywords]]) & ~tree.is_kind("';'", at=following)
        goes_on &= (following > keywords) & ~tree.is_kind(
            "import_statement", "export_statement", at=tree.parent[keywords]
        )

        suffixes = self.tokens_of("'++'", "'--'")
        suffixes = suffixes[tree.parent[suffixes] != suffixes - 1]
        # Neither `a++` nor `() => {}` can be called or indexed, and the arrow is no operand either.
        bodies = tree.find("statement_block")
        arrows = tree.parent[bodies][tree.is_kind("arrow_function", at=tree.parent[bodies])]
        accesses = ("call_expression", "subscript_expression", "member_expression")
        updates = tree.parent[suffixes]
        closed = np.append(
            arrows[tree.is_kind(*accesses, "binary_expression", at=arrows - 1)],
            updates[tree.is_kind(*accesses, at=updates - 1)],
        )
        ends = np.concatenate([keywords[goes_on], self.token_before(suffixes), closed])
        yield from (Insert(at, b";") for at in tree.end[ends[self.ends_line(ends)]].tolist())
