"""The words whose spelling decides how C is read. No variable is given one, and none loses one."""

import re

from namewright.languages.c.functions import C
from namewright.languages.c.tokens import is_word
from namewright.languages.language import word_set

_BITS = (8, 16, 32, 64)

BASIC_TYPES = word_set(
    """void char short int long float double signed unsigned bool size_t ssize_t ptrdiff_t intptr_t
    uintptr_t"""
) | {f"{sign}int{bits}_t" for sign in ("", "u") for bits in _BITS}
TAGS = word_set("struct union enum")
SPECIFIERS = BASIC_TYPES | TAGS | word_set("auto const extern inline register static typedef volatile")
ASSEMBLY = word_set("asm _asm __asm __asm__")
TYPE_OPERATORS = word_set("typeof __typeof __typeof__ typeof_unqual _BitInt")
ANNOTATIONS = word_set("__attribute__ __attribute __declspec _Alignas alignas _Pragma __pragma")

# What the grammar is shown in a word's place. Most of these come from decompilers.
STAND_INS = {
    **{word: word for word in C.reserved | BASIC_TYPES | word_set("NULL TRUE FALSE _Generic _Atomic")},
    **dict.fromkeys([f"__int{bits}" for bits in (*_BITS, 128)], "long"),
    "__label__": "goto",
    **dict.fromkeys(word_set("_Bool __auto_type"), "int"),
    **dict.fromkeys(word_set("_Alignof __alignof __alignof__"), "sizeof"),
    **dict.fromkeys(word_set("static_assert _Static_assert"), "x"),
    **dict.fromkeys(
        word_set(
            """__cdecl __stdcall __fastcall __thiscall __vectorcall __usercall __userpurge __pascal __golang
            __swiftcall __noreturn __hidden __pure __unaligned __ptr32 __ptr64 __far __near __struct_ptr
            __return_ptr __spoils __regparm1 __regparm2 __regparm3 processEntry __extension__ __inline
            __inline__ __forceinline __restrict __restrict__ __volatile__ __const __signed__ __thread
            _Thread_local _Noreturn _Complex __real__ __imag__ __unused __maybe_unused __user __dead"""
        ),
        "",
    ),
}
KEYWORDS = frozenset(STAND_INS) | ASSEMBLY | TYPE_OPERATORS | ANNOTATIONS

_MACRO_LIKE = re.compile(r"_*[A-Z][A-Z0-9_]{2,}")


def is_name(token: str) -> bool:
    return token not in KEYWORDS and is_word(token)


def looks_like_macro(token: str) -> bool:
    """The outline treats these apart, so they too are neither given nor taken away."""
    return _MACRO_LIKE.fullmatch(token) is not None and token not in KEYWORDS
