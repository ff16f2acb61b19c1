"""The whitespace before each token and comment."""

from dataclasses import dataclass, replace

import numpy as np

from namewright.syntax.break_rules import plan_breaks
from namewright.syntax.breaks import Break, Breaks
from namewright.syntax.fitting import fit_lines
from namewright.syntax.gaps import Gaps
from namewright.syntax.spacing import spaces
from namewright.syntax.tree import COMMENTS, Indices, Mask, Tree, count_before, where

_LITERALS = ("string", "template_string", "template_literal_type", "regex", "jsx_element")


@dataclass(frozen=True)
class Whitespace:
    """One entry per token: so many newlines and then so many spaces, unless the input's are kept."""

    newlines: Indices
    spaces: Indices
    kept: Mask


def lay_out(tree: Tree, tokens: Indices, width: Indices, verbatim: Indices) -> Whitespace:
    """`tokens` are the tree's leaves, less any comments to drop, and `width` their columns in the output."""
    is_comment = tree.is_kind(*COMMENTS)
    is_code = ~is_comment[tokens]
    if not is_code.any():
        newlines = np.sign(np.arange(len(tokens), dtype=np.int32))
        return Whitespace(newlines, np.zeros_like(newlines), is_code)

    gaps = Gaps(tree.without(is_comment) if is_comment.any() else tree)
    is_literal = gaps.owner.are(*_LITERALS)
    breaks, shapes = plan_breaks(gaps, spaces(gaps) & ~is_literal, width[is_code])
    is_literal &= breaks.kind == Break.NEVER
    breaks.kind[0] = Break.HARD  # after any comments that open the file

    start, end = tree.start[tokens], tree.end[tokens]
    line_ends = gaps.line_ends_between(np.append(start[0], end[:-1]), start)
    place = where(is_code)
    if not is_code.all():
        breaks = _spread_over_comments(breaks, gaps, is_code, line_ends > 0)
        padded = np.append(place, np.int32(len(tokens)))
        shapes = replace(
            shapes, first_token=padded[shapes.first_token], stop_token=place[shapes.stop_token - 1] + 1
        )
        shapes.first_token[0], shapes.stop_token[0] = 0, len(tokens)

    kept = np.zeros(len(tokens), np.bool_)
    kept[place] = is_literal
    if len(verbatim):
        kept[1:] |= tree.within(verbatim)[tree.parent[tokens[:-1] + 1]]
    breaks.kind[kept] = breaks.kind[0] = Break.NEVER

    del gaps  # its arrays would add to the peak below
    indent = fit_lines(breaks, shapes, width)
    starts_line = indent >= 0
    # An empty line in the input stays, but not just inside a bracket.
    is_blank = line_ends > 1
    is_blank &= ~tree.is_kind("'}'", "')'", "']'", at=tokens)
    is_blank[1:] &= ~tree.is_kind("'{'", "'('", "'['", at=tokens[:-1])
    is_blank |= breaks.kind == Break.BLANK
    newlines = starts_line.astype(np.int32) + (starts_line & is_blank)
    return Whitespace(newlines, np.where(starts_line, indent, breaks.space), kept)


def _spread_over_comments(breaks: Breaks, gaps: Gaps, is_code: Mask, had_newline: Mask) -> Breaks:
    """Comments cut a gap into parts. Those that held a newline keep it, which also preserves the meaning.

    If none did, the gap's own break goes before its comments, or after them at a closing bracket.
    """
    # One more gap stands for the end of the file.
    gap = count_before(is_code)[:-1]
    kind = np.append(breaks.kind, np.uint8(Break.NEVER))[gap]
    group = np.append(breaks.group, np.int32(1))[gap]
    step = np.append(breaks.step, np.uint8(0))[gap]
    hang, space = np.append(breaks.hang, False)[gap], np.append(breaks.space, True)[gap]
    closes = np.append(gaps.after.are("'}'", "')'", "']'"), False)[gap]

    is_first = np.append(True, is_code[:-1])
    is_part = ~(is_first & is_code)
    keeps_line = is_part & had_newline
    kept_before = count_before(keeps_line)
    keeps_any = np.bincount(gap[keeps_line], minlength=len(gaps) + 1)[gap] > 0
    kept_before_gap = np.maximum.accumulate(np.where(is_first, kept_before[:-1], 0))
    is_main = np.where(
        keeps_any, keeps_line & (kept_before[:-1] == kept_before_gap), np.where(closes, is_code, is_first)
    )
    stands_alone = (kind >= Break.HARD) & ~keeps_any & ~closes & ~is_first
    kind[is_part & ~is_main] = Break.NEVER
    kind[(keeps_line | stands_alone) & (kind < Break.HARD)] = Break.HARD
    step[closes & ~is_code] = 1

    opens = np.append(gaps.before.are("'('", "'['"), False)[gap] & is_first
    ends = np.append(gaps.after.are("')'", "']'", "','", "';'"), False)[gap] & is_code
    space[is_part] = ~(opens | ends)[is_part]
    space[0] = False
    return Breaks(kind, group, step, hang, space)
