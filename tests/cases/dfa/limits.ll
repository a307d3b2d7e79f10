; RUN: opt -S -passes=dfa-jump-threading -dfa-max-num-paths=1 \
; RUN:   -dfa-max-path-length=1 %s
; One route is too long, and the allowance ends before the last entry.
define void @cut(i1 %c) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ %far, %third ], [ 1, %near ], [ 2, %late ]
  switch i32 %state, label %late [ i32 0, label %near i32 1, label %first ]
first:
  %far = phi i32 [ 0, %head ]
  br label %second
second:
  br label %third
third:
  br label %head
near:
  br label %head
late:
  br i1 %c, label %head, label %exit
exit:
  ret void
}
