"""Valid programs that are extreme in one way. Each function takes a size."""

from collections.abc import Callable


def _names(count: int) -> list[str]:
    return [f"_0x{number:04x}" for number in range(count)]


def _module(body: str) -> str:
    return f"(function(t){{{body}}})(1)"


def bindings_in_one_scope(count: int) -> str:
    names = _names(count)
    declarations = ",".join(f"{name}={before}+1" for name, before in zip(names, ["t", *names], strict=False))
    return _module(f"var {declarations};console.log({names[-1]})")


def parameters(count: int) -> str:
    names = ",".join(_names(count))
    return _module(f"console.log((({names})=>[{names}].length)(t))")


def uses_of_one_binding(count: int) -> str:
    return _module(f"var e=0;{'e+=t;' * count}console.log(e)")


def nested_functions(depth: int) -> str:
    opening = "".join(f"function({name}){{return " for name in _names(depth))
    return _module(f"var e={opening}t{'}' * depth};console.log(typeof e)")


def nested_closures(depth: int) -> str:
    """The innermost uses the parameters of all."""
    names = _names(depth)
    return _module(f"var e={'=>'.join(names)}=>[{','.join(names)}];console.log(typeof e)")


def nested_blocks(depth: int) -> str:
    return _module(f"{'{let e=t;' * depth}console.log(e){'}' * depth}")


def nested_brackets(depth: int) -> str:
    return _module(f"console.log({'[({e:' * (depth // 3)}t{'})]' * (depth // 3)}.length)")


def else_if_chain(count: int) -> str:
    return _module("".join(f"if(t=={number})console.log(t);else " for number in range(count)) + ";")


def operator_chain(count: int) -> str:
    return _module(f"console.log(t{'+t' * count})")


def call_chain(count: int) -> str:
    return _module(f"console.log(t{'.valueOf()' * count})")


def string_literal(size: int) -> str:
    return _module(f'var e="{"QUJD" * (size // 4)}";console.log(e.length)')


def string_of_escapes(size: int) -> str:
    escapes = "\\x41" * (size // 4)
    return _module(f'var e="{escapes}";console.log(e.length)')


def array_literal(count: int) -> str:
    return _module(f"var e=[{','.join(str(number % 256) for number in range(count))}];console.log(e.length)")


def long_name(size: int) -> str:
    name = "aB" * (size // 2)
    return _module(f"var {name}=t,e={name};console.log(e)")


# Each with the size that it is measured at.
SHAPES: dict[Callable[[int], str], int] = {
    bindings_in_one_scope: 10_000,
    parameters: 10_000,
    uses_of_one_binding: 100_000,
    nested_functions: 10_000,
    nested_closures: 4_000,
    nested_blocks: 10_000,
    nested_brackets: 10_000,
    else_if_chain: 10_000,
    operator_chain: 100_000,
    call_chain: 10_000,
    string_literal: 20_000_000,
    string_of_escapes: 1_000_000,
    array_literal: 500_000,
    long_name: 1_000_000,
}
