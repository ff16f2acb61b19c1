"""The style: where each construct breaks."""

from functools import cached_property

import numpy as np

from namewright.syntax.breaks import NO_HUG, Break, Breaks, Shapes
from namewright.syntax.gaps import Gaps
from namewright.syntax.tree import Indices, Mask, chain_ends, count_before, where

NARROW = 16  # breaking anything shorter than this many columns gains nothing

_BLOCKS = ("statement_block", "class_body", "switch_body", "interface_body", "enum_body")
_RECORDS = ("object", "object_pattern", "object_type")
_LISTS = (
    *_RECORDS,
    "array",
    "array_pattern",
    "tuple_type",
    "arguments",
    "formal_parameters",
    "type_parameters",
    "named_imports",
    "export_clause",
)
_FUNCTIONS = ("function_expression", "generator_function", "arrow_function", "class")
_CLASS_DECLARATIONS = ("class_declaration", "abstract_class_declaration")
_DEFINITIONS = (
    "function_declaration",
    "generator_function_declaration",
    *_CLASS_DECLARATIONS,
    "interface_declaration",
    "method_definition",
    "class_static_block",
)
_VARIABLE_LISTS = ("variable_declaration", "lexical_declaration", "using_declaration")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement", "with_statement")
_CONDITIONALS = ("ternary_expression", "conditional_type")
_LOGICAL = ("'&&'", "'||'", "'??'")
_COMPARING = ("'=='", "'!='", "'==='", "'!=='", "'<'", "'>'", "'<='", "'>='", "'in'", "'instanceof'")


def plan_breaks(gaps: Gaps, space: Mask, width: Indices) -> tuple[Breaks, Shapes]:
    """`width` has the columns that each token takes."""
    rules = _Rules(gaps, space, width)
    rules.statements()
    rules.bodies()
    rules.lists()
    rules.sequences()
    rules.variable_lists()
    rules.hugs()
    rules.operator_chains()
    rules.unions()
    rules.conditionals()
    rules.member_chains()
    rules.right_hand_sides()
    rules.markup()
    rules.blank_lines()
    rules.keep_short_parts_whole()
    return rules.breaks, rules.shapes


class _Rules:
    def __init__(self, gaps: Gaps, space: Mask, width: Indices) -> None:
        self.gaps, self.tree = gaps, gaps.tree
        count, nodes = len(gaps), len(gaps.tree)
        self.breaks = Breaks(
            kind=np.zeros(count, np.uint8),
            group=2 * gaps.owner.index + 1,
            step=np.ones(count, np.uint8),
            hang=np.zeros(count, np.bool_),
            space=space,
        )
        self.shapes = Shapes(
            gaps.first_token, gaps.stop_token, np.full(nodes, NO_HUG, np.int32), np.zeros(nodes, np.bool_)
        )
        # What earlier rules found out about each node, for later ones.
        self.is_list = self.tree.is_kind(*_LISTS)
        self.is_chain = np.zeros(nodes, np.bool_)
        self.opening = np.full(nodes, NO_HUG, np.int32)  # the bracketed part that a value ends with
        self.column = count_before(width + space)

    def width(self, nodes: Indices) -> Indices:
        return self.column[self.shapes.stop_token[nodes]] - self.column[self.shapes.first_token[nodes]]

    def last_child(self, nodes: Indices) -> Indices:
        """For nodes with several children."""
        at = where(self.tree.stop[self.gaps.right.index] == self.tree.stop[self.gaps.owner.index])
        child = np.zeros(len(self.tree), np.int32)
        child[self.gaps.owner.index[at]] = self.gaps.right.index[at]
        return child[nodes]

    def chain_heads(self, links: Indices, continues: Mask) -> Indices:
        """For each of the sorted `links`, the outermost one of its chain. Some continue their parent's."""
        head = np.where(continues, np.searchsorted(links, self.tree.parent[links]), np.arange(len(links)))
        return links.take(chain_ends(head))

    def move_to_next_line(self, at: Indices) -> None:
        self.breaks.put(at, Break.SOFT)
        self.breaks.group[at] = 2 * self.gaps.right.index[at]

    def statements(self) -> None:
        gaps, put = self.gaps, self.breaks.put
        starts_item = ~gaps.after.are("';'", "','")
        put(gaps.owner.are("program") & starts_item, Break.HARD, 0)
        in_block = gaps.owner.are(*_BLOCKS)
        put(in_block & starts_item, Break.HARD)
        closing = in_block & gaps.right.are("'}'")
        put(closing, Break.HARD, 0)
        put(closing & gaps.left.are("'{'"), Break.NEVER, 0)
        put(gaps.left.are("'{'", "hash_bang_line") & gaps.right.are("empty_statement"), Break.HARD)
        self.breaks.step[gaps.owner.are("program")] = 0

        in_case = gaps.owner.are("switch_case", "switch_default") & starts_item
        at = where(in_case & self.tree.in_field("body", at=gaps.right.index))
        is_sole_block = (gaps.left.are("':'") & gaps.right.are("statement_block"))[at]
        is_sole_block &= self.tree.stop[gaps.right.index[at]] == self.tree.stop[gaps.owner.index[at]]
        put(at[~is_sole_block], Break.HARD)

        decorated = where(gaps.left.are("decorator"))
        put(decorated, Break.NEVER, 0)
        stands_alone = gaps.had_newline | gaps.owner.are("export_statement", *_CLASS_DECLARATIONS)
        self.breaks.kind[decorated[stands_alone[decorated]]] = Break.HARD
        self.breaks.step[decorated[in_block[decorated]]] = 1

    def bodies(self) -> None:
        """Branches and loop bodies without braces."""
        gaps, tree = self.gaps, self.tree
        is_body = gaps.owner.are("if_statement", *_LOOPS)
        is_body &= tree.in_field("consequence", "body", at=gaps.right.index)
        is_body |= gaps.left.are("'else'") & ~gaps.right.are("if_statement")
        self.move_to_next_line(where(is_body & ~gaps.right.are("statement_block", "empty_statement")))
        resumes = gaps.right.are("else_clause") | (gaps.owner.are("do_statement") & gaps.right.are("'while'"))
        self.breaks.step[resumes | gaps.right.are("catch_clause", "finally_clause")] = 0
        self.breaks.put(resumes & ~gaps.left.are("statement_block"), Break.HARD, 0)

        # The head of a `for` has no node, so its breaks go by that of its opening parenthesis.
        in_head = where(gaps.owner.are("for_statement") & ~is_body & ~gaps.left.are("'for'"))
        in_head = in_head[~tree.in_field("body", at=gaps.right.index[in_head])]
        opener = gaps.owner.index[in_head] + 2
        closes = gaps.right.are("')'")[in_head]
        starts_part = (gaps.before.are("'('", "';'") & ~gaps.after.are("';'"))[in_head]
        self.breaks.put(in_head[starts_part], Break.SOFT, 1, opener[starts_part])
        self.breaks.put(in_head[closes], Break.SOFT, 0, opener[closes])
        self.shapes.stop_token[opener[closes]] = in_head[closes] + 1

    def lists(self) -> None:
        gaps, tree, put = self.gaps, self.tree, self.breaks.put
        is_list = self.is_list
        parentheses = tree.find("parenthesized_expression")
        is_head = tree.is_kind("if_statement", "switch_statement", *_LOOPS, at=tree.parent[parentheses])
        is_list[parentheses[is_head | tree.is_kind("sequence_expression", at=parentheses + 2)]] = True

        in_list = is_list[gaps.owner.index]
        opens = in_list & (gaps.left.index == gaps.owner.index + 1)
        closes = in_list & gaps.right.are("')'", "']'", "'}'", "'>'")
        separates = in_list & gaps.left.are("','", "';'")
        put(opens | separates, Break.SOFT)
        put(closes, Break.SOFT, 0)
        put(opens & closes, Break.NEVER, 0)
        # A record that its author spread over lines stays so, and a type's members may end at a newline.
        put(opens & ~closes & gaps.owner.are("object", "object_type") & gaps.had_newline, Break.HARD)
        unseparated = ~(opens | closes | separates | gaps.right.are("','", "';'"))
        put(gaps.owner.are("object_type") & unseparated, Break.HARD)

        items = where(gaps.owner.are("array") & (opens | separates) & ~closes)
        item = gaps.right.index[items]
        is_small = tree.is_kind("number", "unary_expression", "string", "null", "','", at=item)
        is_small &= tree.is_kind("number", at=item) | (self.width(item) < NARROW)
        has_large = np.zeros(len(tree), np.bool_)
        has_large[tree.parent[item[~is_small]]] = True
        put(items[~has_large[tree.parent[item]] & separates[items]], Break.FILL)

    def sequences(self) -> None:
        """A comma chain that is a statement reads as statements, and one in parentheses as a block."""
        gaps, tree, put = self.gaps, self.tree, self.breaks.put
        at = where(gaps.owner.are("sequence_expression") & gaps.left.are("','"))
        holder = tree.parent[gaps.owner.index[at]]
        is_statement, is_enclosed = tree.is_kind("expression_statement", at=holder), self.is_list[holder]
        put(at, Break.SOFT)
        put(at[is_statement], Break.HARD, 0)
        put(at[is_enclosed], Break.SOFT, 1, holder[is_enclosed])
        self.shapes.hangs[gaps.owner.index[at[~is_statement & ~is_enclosed]]] = True

    def variable_lists(self) -> None:
        gaps, tree, put = self.gaps, self.tree, self.breaks.put
        at = where(gaps.owner.are(*_VARIABLE_LISTS) & gaps.left.are("','"))
        owner, following, preceding = gaps.owner.index[at], gaps.right.index[at], gaps.left.index[at - 1]
        are_bare = (tree.stop[following] == following + 2) & (tree.stop[preceding] == preceding + 2)
        put(at, Break.HARD)
        put(at[tree.in_field("initializer", at=owner)], Break.SOFT)
        put(at[are_bare], Break.FILL)
        self.shapes.hangs[owner] = True

    def hugs(self) -> None:
        """Finds what each value opens with, then the argument that each call wraps itself round."""
        gaps, tree, hug = self.gaps, self.tree, self.shapes.hug
        opening = self.opening
        bracketed = where(self.is_list & ~tree.is_kind("arguments") | tree.is_kind(*_BLOCKS))
        bracketed = bracketed[tree.stop[bracketed] > bracketed + 3]
        opening[bracketed] = bracketed
        parentheses = tree.find("parenthesized_expression")
        functions = tree.find(*_FUNCTIONS)
        plain, body = parentheses[~self.is_list[parentheses]], self.last_child(functions)
        for _ in range(2):  # twice, for `(() => ({`
            opening[plain] = opening[plain + 2]
            opening[functions] = opening[body]
        typed = tree.find("required_parameter")
        opening[typed] = opening[typed + 1]

        in_call = gaps.owner.are("arguments", "formal_parameters")
        closing = where(in_call & gaps.right.are("')'"))
        closing -= gaps.left.are("','")[closing]
        call, last = gaps.owner.index[closing], gaps.left.index[closing]
        first = np.minimum(call + 2, last)
        leads = tree.is_kind(*_FUNCTIONS, at=first) & (tree.stop[first] + 1 == last)
        leads &= ~tree.is_kind(*_FUNCTIONS, at=last) & (self.width(last) < 3 * NARROW)
        hug[call] = np.where(leads, opening[first], opening[last])
        # Two literals of a kind read better one above the other.
        previous = gaps.left.index[np.maximum(gaps.first_token[last] - 1, 0)]
        alike = (last > first) & (tree.kind[previous] == tree.kind[last]) & (self.width(previous) > NARROW)
        hug[call[alike | ((last > first) & tree.is_kind("formal_parameters", at=call))]] = NO_HUG

    def operator_chains(self) -> None:
        gaps, tree = self.gaps, self.tree
        at = where(gaps.owner.are("binary_expression") & tree.in_field("operator", at=gaps.left.index))
        at = at[np.argsort(gaps.owner.index[at])]
        links, operator, operand = gaps.owner.index[at], gaps.left.index[at], gaps.right.index[at]
        rank = np.zeros(len(tree), np.int32)
        rank[links] = tree.kind[operator]
        rank[links[tree.is_kind("'+'", "'-'", at=operator)]] = -1
        rank[links[tree.is_kind("'*'", "'/'", "'%'", at=operator)]] = -2
        heads = self.chain_heads(links, rank[links] == rank[tree.parent[links]])
        is_lopsided = np.minimum(self.width(links + 1), self.width(operand)) < NARROW
        is_single = (heads == links) & (rank[links + 1] != rank[links])
        is_logical = tree.is_kind(*_LOGICAL, at=operator)
        breaks = ~(is_lopsided & (tree.is_kind(*_COMPARING, at=operator) | (is_single & ~is_logical)))
        self.breaks.put(at[breaks], Break.SOFT, 1, heads[breaks])
        self.breaks.kind[at[breaks & ~is_logical]] = Break.FILL
        self.shapes.hug[links[is_logical]] = self.opening[operand[is_logical]]

        self.is_chain[heads[breaks]] = True
        # A chain that starts a line of its own needs no further indentation.
        holder = tree.parent[heads]
        is_flush = self.is_list[holder] & tree.is_kind("parenthesized_expression", at=holder)
        is_flush |= np.isin(heads, gaps.right.index[self.follows_assignment])
        self.breaks.step[at[is_flush]] = 0

    def unions(self) -> None:
        gaps, tree = self.gaps, self.tree
        links = tree.find("union_type")
        heads = self.chain_heads(links, tree.is_kind("union_type", at=tree.parent[links]))
        at = where(gaps.owner.are("union_type") & gaps.right.are("'|'"))
        head = heads[np.searchsorted(links, gaps.owner.index[at])]
        self.breaks.put(at, Break.SOFT, 1, head)
        self.breaks.step[at[np.isin(head, gaps.right.index[self.follows_assignment])]] = 0

    def conditionals(self) -> None:
        gaps, tree = self.gaps, self.tree
        links = tree.find(*_CONDITIONALS)
        continues = tree.in_field("alternative", at=links) & tree.is_kind(
            *_CONDITIONALS, at=tree.parent[links]
        )
        at = where(gaps.owner.are(*_CONDITIONALS) & gaps.right.are("'?'", "':'"))
        heads = self.chain_heads(links, continues)[np.searchsorted(links, gaps.owner.index[at])]
        self.breaks.put(at, Break.SOFT, 1, heads)
        self.breaks.hang[at] = True

    def member_chains(self) -> None:
        """Three or more calls in a row go one to a line."""
        gaps, tree = self.gaps, self.tree
        is_link = tree.is_kind(
            "call_expression", "member_expression", "subscript_expression", "non_null_expression"
        )
        links = where(is_link)
        # A link's object is its first child, so a chain's links are consecutive nodes.
        starts_chain = ~is_link[links - 1]
        chain = np.cumsum(starts_chain) - 1
        heads = links[starts_chain]
        is_call = tree.is_kind("call_expression", at=links)
        calls = np.bincount(chain[is_call], minlength=len(heads))
        innermost_call = np.zeros(len(heads), np.int32)
        np.maximum.at(innermost_call, chain[is_call], links[is_call])

        at = where(gaps.owner.are("member_expression") & gaps.right.are("'.'", "'?.'", "optional_chain"))
        member = gaps.owner.index[at]
        of = chain[np.searchsorted(links, member)]
        is_first = (member == innermost_call[of] + 1) & (
            (self.width(member + 1) > 6) | (self.width(innermost_call[of]) > 3 * NARROW)
        )
        breaks = (calls[of] >= 3) & (gaps.left.are("call_expression")[at] | is_first)
        self.breaks.put(at[breaks], Break.SOFT, 1, heads[of[breaks]])
        long = heads[(calls >= 3) & tree.is_kind("call_expression", at=heads)]
        self.shapes.hug[long] = self.shapes.hug[self.last_child(long)]

    @cached_property
    def follows_assignment(self) -> Indices:
        gaps, tree = self.gaps, self.tree
        assigns = gaps.left.are("'='", "'=>'") & ~gaps.owner.are("jsx_attribute")
        assigns |= gaps.owner.are("pair") & gaps.left.are("':'")
        assigns |= gaps.owner.are("augmented_assignment_expression") & tree.in_field(
            "right", at=gaps.right.index
        )
        return where(assigns)

    def right_hand_sides(self) -> None:
        """A value moves below its `=` or `=>` unless it has a better place to break."""
        gaps, tree = self.gaps, self.tree
        at = self.follows_assignment
        value = gaps.right.index[at]
        moves = self.is_chain[value] | tree.is_kind("member_expression", "union_type", at=value)
        moves |= tree.is_kind("string", at=value) & (self.width(value) < 6 * NARROW)
        is_body = gaps.left.are("'=>'")[at] & (self.opening[value] == NO_HUG)
        moves |= is_body & ~tree.is_kind("statement_block", "arrow_function", "template_string", at=value)
        self.move_to_next_line(at[moves])

        # Compilers write `exports.a = exports.b = ... = void 0`.
        links = tree.find("assignment_expression")
        heads = self.chain_heads(links, tree.is_kind("assignment_expression", at=tree.parent[links]))
        at = where(gaps.owner.are("assignment_expression") & gaps.right.are("assignment_expression"))
        head = heads[np.searchsorted(links, gaps.owner.index[at])]
        is_long = np.bincount(head)[head] > 1
        self.breaks.put(at[is_long], Break.FILL, 1, head[is_long])

    def markup(self) -> None:
        """In JSX only a line break that is already there is free to be indented."""
        gaps, put = self.gaps, self.breaks.put
        between_children = gaps.owner.are("jsx_element") & (gaps.start < gaps.end) & gaps.had_newline
        put(between_children, Break.HARD)
        put(between_children & gaps.right.are("jsx_closing_element"), Break.HARD, 0)
        in_tag = gaps.owner.are("jsx_opening_element", "jsx_self_closing_element")
        put(in_tag & gaps.right.are("jsx_attribute", "jsx_expression"), Break.SOFT)
        put(
            in_tag & gaps.left.are("jsx_attribute", "jsx_expression") & gaps.right.are("'>'", "'/>'"),
            Break.SOFT,
            0,
        )

        wrapped = gaps.owner.are("parenthesized_expression")
        put(wrapped & gaps.right.are("jsx_element", "jsx_self_closing_element"), Break.SOFT)
        put(wrapped & gaps.left.are("jsx_element", "jsx_self_closing_element"), Break.SOFT, 0)

    def blank_lines(self) -> None:
        """Round functions, classes and methods, also where they are assigned."""
        gaps, tree, kind = self.gaps, self.tree, self.breaks.kind
        is_definition = tree.is_kind(*_DEFINITIONS)
        functions = tree.find(*_FUNCTIONS)
        functions = functions[self.opening[functions] != NO_HUG]
        holders = np.append(
            functions[tree.is_kind(*_BLOCKS, at=self.opening[functions])], where(is_definition)
        )
        wrappers = (
            "assignment_expression",
            "variable_declarator",
            "expression_statement",
            "export_statement",
        )
        while len(holders := tree.parent[holders]):
            holders = holders[tree.is_kind(*wrappers, *_VARIABLE_LISTS, at=holders)]
            is_definition[holders] = True

        starts_item = (kind == Break.HARD) | (gaps.owner.are("sequence_expression") & gaps.left.are("','"))
        at = where(starts_item & ~gaps.left.are("'{'", "':'", "decorator") & ~gaps.right.are("'}'"))
        at = at[~gaps.owner.are("if_statement", "do_statement", "jsx_element", *_VARIABLE_LISTS)[at]]
        previous = gaps.left.index[at - gaps.left.are("','", "';'", "empty_statement")[at]]
        kind[at[is_definition[previous] | is_definition[gaps.right.index[at]]]] = Break.BLANK

    def keep_short_parts_whole(self) -> None:
        gaps, kind = self.gaps, self.breaks.kind
        optional = where((kind == Break.SOFT) | (kind == Break.FILL))
        in_template = gaps.inside(self.tree.find("template_substitution"))[optional]
        node = self.breaks.group[optional] >> 1
        hard = count_before((kind >= Break.HARD) | gaps.had_newline)  # a comment may keep its newline
        is_one_line = hard[self.shapes.stop_token[node]] == hard[self.shapes.first_token[node] + 1]
        kind[optional[is_one_line & (in_template | (self.width(node) < NARROW))]] = Break.NEVER
