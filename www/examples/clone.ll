; RUN: phiscope opt -S -passes='clone-function<count>' %s
; EXECUTABLE
@last = global i32 0

define i32 @count(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %next, ptr @last
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret i32 %next
}

define i32 @main() {
  %result = call i32 @count(i32 5)
  ret i32 %result
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
