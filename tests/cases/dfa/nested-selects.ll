; RUN: opt -S -passes=dfa-jump-threading %s
; The inner select needs a block of its own, the branch takes over the weights, and states 1 and -1 share copies.
define void @choose(i1 %a, i1 %b) {
entry:
  br label %head
head:
  %state = phi i8 [ 0, %entry ], [ %outer, %work ]
  switch i8 %state, label %exit [ i8 0, label %work ]
work:
  %inner = select i1 %b, i8 -1, i8 1
  %outer = select i1 %a, i8 %inner, i8 0, !prof !0
  br label %head
exit:
  ret void
}

!0 = !{!"branch_weights", i32 9, i32 1}
