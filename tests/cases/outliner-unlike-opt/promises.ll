; RUN: opt -passes=iroutliner -ir-outlining-no-cost
; opt 22.1.8 keeps nsw, !range and nounwind, which only @careful has.
declare void @use(i32)

define void @careful(ptr %p) nounwind {
  %x = load i32, ptr %p, !range !0
  %y = add nuw nsw i32 %x, 1
  call void @use(i32 %y)
  ret void
}

define void @wrapping(ptr %p) {
  %x = load i32, ptr %p
  %y = add nuw i32 %x, 1
  call void @use(i32 %y)
  ret void
}

!0 = !{i32 0, i32 10}
