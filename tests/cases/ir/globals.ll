; Forms of globals, types, constants and metadata that compilers rarely emit.
source_filename = "caf\C3\A9.c"
module asm ".globl marker"

%pair = type { i8, %inner }
%inner = type <{ i16, [2 x ptr] }>
%0 = type opaque
$shared = comdat largest
$own = comdat any

@0 = private unnamed_addr constant [3 x i8] c"a\\\00", section "strings", align 1
@own = linkonce_odr hidden thread_local(initialexec) global %pair { i8 255, %inner <{ i16 u0xFFFF, [2 x ptr] [ptr @0, ptr null] }> }, comdat, !note !0
@"with space" = weak dso_local addrspace(1) externally_initialized global i1 true, comdat($shared), no_sanitize_address #0
@outside = external global %0
@7 = global { half, bfloat, float, double, x86_fp80, fp128 } { half 0xH3C00, bfloat 0xR3F80, float 0x3FB99999A0000000, double -2.5e+10, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000 }
@wide = global [3 x i256] [i256 -1, i256 57896044618658097711785492504343953926634992332820282019728792003956564819967, i256 s0xF0]
@vectors = global { <2 x i32>, <2 x i32>, {} } { <2 x i32> splat (i32 7), <2 x i32> <i32 undef, i32 poison>, {} zeroinitializer }
@distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @resolver to i64), i64 ptrtoint (ptr @7 to i64)) to i32)
@member = global ptr getelementptr inbounds nuw inrange(-8, 8) (i8, ptr @wide, i64 8)
@others = global [3 x ptr] [ptr no_cfi @resolver, ptr addrspacecast (ptr addrspace(1) @"with space" to ptr), ptr ptrauth (ptr @resolver, i32 0, i64 5)]
@nickname = internal alias i8, getelementptr (i8, ptr @wide, i64 1)
@chosen = ifunc void (), ptr @resolver

declare !note !1 extern_weak noundef range(i8 0, 4) i8 @rare(ptr byval(%pair) align(8) captures(none), target("spirv.Image", float, 1), ...) unnamed_addr

/* A block comment. */
define internal cc 77 ptr @resolver() alignstack(16) "key"="a\22b" section "text.cold" align 32 gc "shadow-stack" prefix i32 1 {
  ret ptr null
}

attributes #0 = { "bss-section"="zero" }

!named\20list = !{!0, !1}
!0 = distinct !{!0, null, !"text", ptr @wide, !{i32 1}}
!1 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!0, null})
