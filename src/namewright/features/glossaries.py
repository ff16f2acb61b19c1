"""What each language's nodes are called in JavaScript, whose terms the variable graph is built in."""

from typing import NamedTuple

FIRST, LAST = "<first>", "<last>"  # in place of a field: the first or last named child that is in none


class Glossary(NamedTuple):
    kinds: dict[str, str]  # by JavaScript's kind: the language's own, separated by spaces
    fields: dict[str, str]  # by JavaScript's field: the language's own, each as `parent_kind.field`
    declarators: str = ""  # kinds that stand between a declared name and the node that has its type


_WRAPPER, _IGNORED = "parenthesized_expression", "comment"

GLOSSARIES = {
    "python": Glossary(
        kinds={
            "program": "module",
            "function_expression": "function_definition lambda",
            "class": "class_definition",
            "statement_block": "block",
            "formal_parameters": "parameters lambda_parameters",
            "arguments": "argument_list",
            "call_expression": "call",
            "member_expression": "attribute",
            "subscript_expression": "subscript",
            "assignment_expression": "assignment named_expression",
            "augmented_assignment_expression": "augmented_assignment",
            "binary_expression": "binary_operator boolean_operator comparison_operator",
            "unary_expression": "unary_operator not_operator",
            "await_expression": "await",
            "for_in_statement": "for_statement for_in_clause",
            "pair": "keyword_argument as_pattern",
            "object": "dictionary",
            "array": "list tuple set expression_list",
            "array_pattern": "pattern_list tuple_pattern list_pattern",
            "rest_pattern": "list_splat_pattern",
            "spread_element": "list_splat dictionary_splat",
            "throw_statement": "raise_statement",
            "catch_clause": "except_clause",
            "number": "integer float",
            "null": "none",
            "string_fragment": "string_content",
            "template_substitution": "interpolation",
            _WRAPPER: "decorated_definition typed_parameter default_parameter typed_default_parameter "
            "with_clause as_pattern_target",
            _IGNORED: "type import_statement import_from_statement future_import_statement string_start "
            "string_end keyword_separator positional_separator line_continuation",
        },
        fields={
            "property": "attribute.attribute",
            "object": "subscript.value",
            "index": "subscript.subscript",
            "key": f"keyword_argument.name as_pattern.{FIRST}",
            "value": "as_pattern.alias",
            "left": "named_expression.name",
            "right": "named_expression.value",
            "operator": "comparison_operator.operators",
            "": "with_item.value",
        },
        declarators="list_splat_pattern dictionary_splat_pattern",
    ),
    "java": Glossary(
        kinds={
            "function_expression": "lambda_expression",
            "method_definition": "method_declaration constructor_declaration",
            "class": "interface_declaration enum_declaration record_declaration",
            "statement_block": "block constructor_body interface_body enum_body switch_block",
            "formal_parameters": "inferred_parameters",
            "arguments": "argument_list",
            "call_expression": "method_invocation explicit_constructor_invocation",
            "new_expression": "object_creation_expression",
            "member_expression": "field_access scoped_type_identifier method_reference",
            "subscript_expression": "array_access",
            "variable_declarator": "resource",
            "for_in_statement": "enhanced_for_statement",
            "array": "array_initializer",
            "string": "string_literal character_literal",
            "number": "decimal_integer_literal hex_integer_literal decimal_floating_point_literal",
            "null": "null_literal",
            _WRAPPER: "local_variable_declaration field_declaration formal_parameter catch_formal_parameter "
            "spread_parameter cast_expression generic_type resource_specification",
            _IGNORED: "line_comment block_comment modifiers import_declaration package_declaration throws "
            "dimensions",
        },
        fields={
            "property": f"field_access.field scoped_type_identifier.{LAST} method_reference.{LAST}",
            "object": "array_access.array",
            "function": "method_invocation.name",
            "constructor": "object_creation_expression.type",
            "element": "array_creation_expression.type",
            "left": "enhanced_for_statement.name",
            "right": "enhanced_for_statement.value",
            "parameter": f"lambda_expression.parameters catch_clause.{FIRST}",
            "type": f"catch_formal_parameter.{LAST} spread_parameter.{FIRST} instanceof_expression.right",
            "argument": "unary_expression.operand",
            "": "cast_expression.value",
        },
        declarators="variable_declarator",
    ),
    "c_sharp": Glossary(
        kinds={
            "program": "compilation_unit",
            "function_expression": "lambda_expression anonymous_method_expression local_function_statement",
            "method_definition": "method_declaration constructor_declaration property_declaration",
            "class": "struct_declaration interface_declaration record_declaration",
            "statement_block": "block declaration_list switch_body accessor_list",
            "formal_parameters": "parameter_list",
            "arguments": "argument_list",
            "call_expression": "invocation_expression",
            "new_expression": "object_creation_expression",
            "member_expression": "member_access_expression member_binding_expression qualified_name",
            "subscript_expression": "element_access_expression",
            "unary_expression": "prefix_unary_expression",
            "update_expression": "postfix_unary_expression",
            "ternary_expression": "conditional_expression",
            "for_in_statement": "foreach_statement",
            "return_statement": "arrow_expression_clause",
            "object": "initializer_expression",
            "identifier": "implicit_parameter predefined_type",
            "string": "string_literal verbatim_string_literal raw_string_literal character_literal",
            "template_string": "interpolated_string_expression",
            "string_fragment": "string_content",
            "template_substitution": "interpolation",
            "number": "integer_literal real_literal",
            "null": "null_literal",
            "true": "boolean_literal",
            _WRAPPER: "local_declaration_statement field_declaration parameter argument cast_expression "
            "catch_declaration generic_name bracketed_argument_list namespace_declaration nullable_type",
            _IGNORED: "documentation_comment modifier attribute_list using_directive type_argument_list "
            "type_parameter_list interpolation_start interpolation_brace",
        },
        fields={
            "property": "member_access_expression.name member_binding_expression.name qualified_name.name",
            "object": "member_access_expression.expression element_access_expression.expression",
            "index": "element_access_expression.subscript",
            "constructor": "object_creation_expression.type",
            "element": "array_creation_expression.type",
            "value": f"variable_declarator.{LAST} parameter.{LAST} argument.name",
            "parameter": f"lambda_expression.parameters catch_clause.{FIRST}",
            "type": "method_declaration.returns",
            "": "cast_expression.value",
        },
        declarators="variable_declarator",
    ),
    "c": Glossary(
        kinds={
            "program": "translation_unit",
            "function_expression": "function_definition",
            "statement_block": "compound_statement",
            "formal_parameters": "parameter_list",
            "arguments": "argument_list",
            "member_expression": "field_expression",
            "variable_declarator": "init_declarator",
            "unary_expression": "pointer_expression",
            "ternary_expression": "conditional_expression",
            "object": "initializer_list",
            "pair": "initializer_pair",
            "property_identifier": "field_identifier",
            "string": "string_literal char_literal",
            "number": "number_literal",
            _WRAPPER: "declaration parameter_declaration pointer_declarator array_declarator cast_expression "
            "function_declarator parenthesized_declarator field_designator",
            _IGNORED: "storage_class_specifier type_qualifier preproc_include preproc_def "
            "preproc_function_def preproc_call attribute_specifier type_definition",
        },
        fields={
            "property": "field_expression.field",
            "object": "field_expression.argument subscript_expression.argument",
            "name": "init_declarator.declarator function_definition.declarator declaration.declarator",
            "key": "initializer_pair.designator",
            "": "cast_expression.value",
        },
        declarators="init_declarator pointer_declarator array_declarator function_declarator "
        "parenthesized_declarator",
    ),
}
