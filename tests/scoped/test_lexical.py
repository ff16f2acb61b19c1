"""The binder that the block-structured languages share, on a toy reading of Java's blocks."""

import numpy as np

from namewright.languages.bindings import FREE, BindingKind
from namewright.languages.keeping import namesakes
from namewright.languages.lexical import Sight, barring_shadows, bind_lexically, declare
from namewright.languages.spans import spans
from namewright.syntax.plain import parse_plainly


def bound(source, *, whole_block=False, sights=lambda names: ()):
    tree, _ = parse_plainly(source.encode(), "java", "toy")
    names = tree.find("identifier")
    declared = names[tree.in_field("name", at=names)]
    home = tree.nearest(tree.is_kind("block"))[declared]
    declarations = declare((declared, BindingKind.VAR, home, home if whole_block else declared))
    return bind_lexically(tree, tree.find("block"), names, declarations, sights=sights(names.tolist()))


def test_a_name_means_the_closest_declaration_before_it():
    bindings = bound("{ a++; int a; { a++; int a; a++; } a++; } a++;")
    assert bindings.use_binding.tolist() == [FREE, 0, 0, 1, 1, 0, FREE]
    assert bindings.use_declares.tolist() == [False, True, False, True, False, False, False]
    assert bindings.scope_parent[bindings.scope].tolist() == [0, 1]


def test_a_declaration_may_be_seen_in_its_whole_block():
    assert bound("{ a++; { a++; int a; } int a; }", whole_block=True).use_binding.tolist() == [1, 0, 0, 1]


def test_declarations_of_one_name_in_one_block_are_one_binding():
    assert bound("{ int a; int b; int a; a++; }").use_binding.tolist() == [0, 1, 0, 0]


def test_a_program_may_have_no_names():
    assert len(bound("")) == len(bound("{ }")) == 0
    assert barring_shadows(bound("a++;")) == []


def test_sights_replace_the_range_of_a_declaration():
    bindings = bound("{ int a; a++; a++; a++; }", sights=lambda names: [Sight(names[0], names[2], names[3])])
    assert bindings.use_binding.tolist() == [0, FREE, 0, FREE]


def test_the_sight_of_what_is_no_variable_hides_one():
    bindings = bound("{ int a; a++; a++; a++; }", sights=lambda names: [Sight(names[1], names[1], names[3])])
    assert bindings.use_binding.tolist() == [0, FREE, FREE, 0]


def test_shadows_are_barred_at_any_depth_but_siblings_may_share():
    bindings = bound("{ int a; { int b; { { int c; } } } { int d; } }")
    (a, b, c, d), _ = spans(bindings, barring_shadows(bindings))
    assert all([a & b, a & c, a & d, b & c])
    assert not (b | c) & d


def test_namesakes_are_those_around_a_use():
    bindings = bound("{ int a; int b; { int a; } { int a; a++; } }")
    is_last = np.arange(len(bindings.use_node)) == len(bindings.use_node) - 1
    assert namesakes(bindings, is_last).tolist() == [True, False, False, True]
