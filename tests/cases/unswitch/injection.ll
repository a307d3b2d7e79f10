; RUN: opt -passes='simple-loop-unswitch<nontrivial>'
define i32 @lookup(ptr %indices, i32 %limit, i8 %length) !prof !0 {
entry:
  br label %head
head:
  %at = phi ptr [ %indices, %entry ], [ %next, %latch ]
  %index = load i8, ptr %at
  %outside = icmp uge i8 %index, %length
  br i1 %outside, label %fail, label %second, !prof !1
second:
  %wide = zext i8 %index to i32
  %inside = icmp ugt i32 %limit, %wide
  br i1 %inside, label %latch, label %fail, !prof !2
latch:
  %next = getelementptr i8, ptr %at, i64 1
  br label %head
fail:
  %code = phi i32 [ 1, %head ], [ %wide, %second ]
  ret i32 %code
}

!0 = !{!"function_entry_count", i64 7}
!1 = !{!"branch_weights", i32 1, i32 15}
!2 = !{!"branch_weights", i32 500, i32 2}
