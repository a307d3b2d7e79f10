; RUN: opt -S -passes=dfa-jump-threading %s
; Moving the indirectbr's edge to a copy would leave its address pointing at a block that it no longer lists.
define void @jump(ptr %to) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ 1, %work ]
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  indirectbr ptr %to, [label %head, label %exit]
exit:
  ret void
}

@target = global ptr blockaddress(@jump, %head)
