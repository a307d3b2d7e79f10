; RUN: opt -S -passes=dfa-jump-threading %s
; The constant arrives on the switch's own edge, and a state too wide for 64 bits names its copies as LLVM does.
define void @spin() {
entry:
  br label %head
head:
  %state = phi i128 [ 0, %entry ], [ -1, %head ]
  switch i128 %state, label %exit [ i128 0, label %head ]
exit:
  ret void
}
