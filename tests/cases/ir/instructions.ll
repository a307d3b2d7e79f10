; Every instruction that is no terminator, with its flags.
declare float @pure(float)
declare i32 @forward(ptr, ...)

define void @all(i32 %i, float %f, ptr %p, <4 x i32> %v, <vscale x 2 x ptr> %many) {
  %sum = add nsw nuw i32 %i, 1
  %exact = ashr exact i32 %sum, 2
  %either = or disjoint i32 %exact, 8
  %rest = srem i32 %either, %i
  %minus = fneg nnan ninf float %f
  %ratio = fdiv fast float %minus, 3.0
  %less = icmp samesign ult <4 x i32> %v, zeroinitializer
  %odd = fcmp nsz une float %ratio, 0x7FF8000000000000
  %pick = select <4 x i1> %less, <4 x i32> %v, <4 x i32> splat (i32 1)
  %lane = extractelement <4 x i32> %pick, i64 1
  %put = insertelement <4 x i32> %v, i32 %lane, i32 %i
  %half = shufflevector <4 x i32> %put, <4 x i32> poison, <2 x i32> <i32 3, i32 poison>
  %record = insertvalue { i8, [2 x float] } undef, float %f, 1, 0
  %field = extractvalue { i8, [2 x float] } %record, 1, !note !0
  %byte = trunc nuw nsw i32 %rest to i8
  %long = zext nneg i8 %byte to i64
  %real = uitofp nneg i64 %long to double
  %small = fptrunc afn double %real to float
  %address = ptrtoaddr ptr %p to i64
  %bits = bitcast <2 x i32> %half to i64
  %slots = alloca [4 x i16], i32 %i, align 16, addrspace(5)
  %each = getelementptr nusw nuw { i8, i32 }, <vscale x 2 x ptr> %many, i64 1, i32 1
  %seen = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4
  store volatile i32 %seen, ptr %p, !note !0, !nontemporal !0
  fence syncscope("singlethread") seq_cst
  %swap = cmpxchg weak volatile ptr %p, i32 0, i32 %i acq_rel monotonic, align 8
  %old = atomicrmw fmaximum ptr %p, float %small release
  %next = va_arg ptr %p, i32
  freeze i32 %next
  notail call contract float @pure(float nofpclass(nan) %f) nounwind memory(none) [ "deopt"(i32 1, ptr %p), "empty"() ]
  %9 = call i32 asm sideeffect inteldialect "nop", "=r"()
  %most = call i32 @llvm.umax.i32(i32 %9, i32 %1)
  %register = call i64 @llvm.read_register.i64(metadata !1)
  ret void
}

define i32 @passes_on(ptr %p, ...) {
  %result = musttail call i32 (ptr, ...) @forward(ptr %p, ...)
  ret i32 %result
}

!0 = !{i32 1}
!1 = !{!"sp"}
