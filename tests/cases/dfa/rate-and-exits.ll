; RUN: opt -S -passes=dfa-jump-threading -dfa-max-cloned-rate=1.5 -dfa-max-out-use-blocks=1 %s
; The two limits that come before the cost. The select stays unfolded.
define void @copied_twice(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ %next, %work ]
  store i32 %x, ptr %p
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  %next = select i1 %c, i32 0, i32 1
  br label %head
exit:
  ret void
}

define void @two_exits(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ 1, %work ]
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  br label %head
exit:
  ret void
}
