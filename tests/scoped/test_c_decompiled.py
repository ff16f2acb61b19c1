"""Samples written in the style of each decompiler."""

import re

import pytest
from renaming import one_name_for_all, rename

from namewright.languages.c.scoping import SCOPING
from namewright.languages.scoping import analyse

GHIDRA = """
#include "program.h"
/* WARNING: Unknown calling convention -- yet parameter storage is locked */
undefined4 __thiscall Parser::read(undefined8 param_1,code *param_2)
{
  int iVar2;
  undefined8 *puVar10;
  long in_RAX;
  long in_FS_OFFSET;
  undefined4 unaff_EBX;
  uint extraout_EDX;
  undefined auStack_38 [16];
  undefined8 uStack_28;
  undefined8 local_18;
  FILE *pFVar3;

  local_18._4_4_ = *(undefined4 *)(in_FS_OFFSET + 0x28);
  uStack_28 = CONCAT44(unaff_EBX,extraout_EDX);
  puVar10 = (undefined8 *)&DAT_00104010;
  iVar2 = (*(code *)*puVar10)(param_1,auStack_38);
  (**(code **)(in_RAX + 8))();
                    /* WARNING: Subroutine does not return */
  if (iVar2 == L'\\0') goto LAB_00101234;
  std::ios_base::Init::~Init((Init *)pFVar3);
LAB_00101234:
  return (*param_2)(SUB84(uStack_28,0),local_18._4_4_);
}
undefined  [16] FUN_00101300(long param_1)
{
  undefined auVar1 [16];
  auVar1._0_8_ = param_1;
  return auVar1;
}
"""
HEX_RAYS = """
#include <defs.h>
__int64 __fastcall sub_401000(__int64 a1, unsigned __int8 *a2)
{
  unsigned __int64 v3; // [rsp+8h] [rbp-18h]
  __int64 result; // rax
  void (__fastcall *v5)(_QWORD, __int64); // rbx
  int i; // [rsp+4h] [rbp-1Ch]

  LODWORD(v3) = *(_DWORD *)(a1 + 8);
  v5 = *(void (__fastcall **)(_QWORD, __int64))(a1 + 16);
  for ( i = 0; i < 4; ++i )
    v5(__ROL4__(a2[i], 3), 0i64);
  *(_QWORD *)a1 = &Parser::`vftable';
  result = (*(__int64 (__fastcall **)(__int64))(*(_QWORD *)a1 + 8LL))(v3);
  return result;
}
int __usercall __spoils<ecx> sub_401100@<eax>(int a1@<ecx>, char *a2@<edx:eax>)
{
  return a2[a1];
}
"""
BINARY_NINJA = """
uint64_t sub_401136(int32_t arg1, char** arg2 @ rsi) __noreturn
{
    void* fsbase;
    int64_t rax = *(uint64_t*)((char*)fsbase + 0x28);
    int32_t var_18 = arg1;
    int32_t var_1c_1 = 0;
    char* rax_2 = arg2[1];
    return (uint64_t)(rax_2[var_18] + var_1c_1 + rax);
}
"""
RETDEC = """
#include <stdint.h>
// Address range: 0x401000 - 0x401020
int32_t function_401000(int32_t a1) {
    int32_t v1 = a1 + 1; // 0x401004
    int32_t result = v1 * 2; // 0x401008
    return result;
}
"""
ANGR = """
long long sub_400664(unsigned long a0, char *a1)
{
    char v0;  // [bp-0x18]
    unsigned long long v2;  // rax
    v2 = read(a0, &v0, 8);
    return v2 + a1[0];
}
"""
RADARE2 = """
int32_t fcn.00401000(int32_t arg1, int32_t arg_8h) {
    int32_t var_4h = arg1;
    int64_t var_ch = sym.imp.strlen(arg_8h);
    return fcn.00401100(var_4h, var_ch);
}
void sym.main(int32_t arg1) { sym.imp.exit(arg1); }
"""
MINIFIED = (
    "int f(int a,int b){int c=0;for(int d=0;d<a;d++){c+=b;if(c>9){c--;}}return c;}int g(int e){return e;}"
)
BY_HAND = """
double dot(const double *v1, const double *v2, int n) {
    double result = 0, local_sum = 0;
    for (int i = 0; i < n; i++) result += v1[i] * v2[i];
    return result + local_sum;
}
int add(int arg1, int arg2, int in_use, int local_face) { return arg1 + arg2 + in_use + local_face; }
"""
SAMPLES = {
    "Ghidra": GHIDRA,
    "Hex-Rays": HEX_RAYS,
    "Binary Ninja": BINARY_NINJA,
    "RetDec": RETDEC,
    "angr": ANGR,
    "radare2": RADARE2,
    "minified": MINIFIED,
}


@pytest.mark.parametrize("style", SAMPLES)
def test_every_made_up_name_is_replaced(style):
    program = analyse(SCOPING, SAMPLES[style].encode())
    assert SCOPING.looks_machine_made(program.tree, program.bindings).all()
    renamed = rename(program, one_name_for_all(program)).decode()
    left = set(re.findall(r"\w+", re.sub("//.*", "", renamed)))
    assert len(program.bindings) >= 3
    assert left & set(program.bindings.names) == set()


def test_hand_written_names_do_not_look_machine_made():
    program = analyse(SCOPING, BY_HAND.encode())
    assert SCOPING.looks_machine_made(program.tree, program.bindings).tolist() == [False] * 10
