; RUN: opt -passes=simple-loop-unswitch
declare i1 @more()

define i32 @modes(i32 %mode) {
entry:
  br label %outer
outer:
  br label %head
head:
  switch i32 %mode, label %outer [
    i32 0, label %done
    i32 1, label %slow
    i32 2, label %done
    i32 3, label %latch
    i32 4, label %slow
  ], !prof !0
slow:
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %head, label %done
done:
  %code = phi i32 [ 5, %head ], [ 5, %head ], [ 6, %latch ]
  ret i32 %code
}

!0 = !{!"branch_weights", i32 10, i32 20, i32 30, i32 40, i32 50, i32 60}
