; RUN: phiscope opt -passes=cleanup %s
; A constant switch with two edges to one block, a dead loop, an unused cycle of PHIs, a chain, and a block whose address is taken.
@kept = global ptr blockaddress(@main, %named)

define i32 @main() {
entry:
  switch i32 2, label %dead [ i32 1, label %loop i32 2, label %loop i32 3, label %named ]
dead:
  %grows = phi i32 [ 0, %entry ], [ %more, %dead ]
  %more = add i32 %grows, 1
  br i1 true, label %dead, label %exit
named:
  br label %exit
loop:
  %idle = phi i32 [ 0, %entry ], [ 0, %entry ], [ %other, %latch ]
  %other = phi i32 [ 1, %entry ], [ 1, %entry ], [ %idle, %latch ]
  %step = phi i32 [ 3, %entry ], [ 3, %entry ], [ %step, %latch ]
  %count = phi i32 [ 0, %entry ], [ 0, %entry ], [ %next, %latch ]
  br i1 false, label %exit, label %latch
latch:
  %next = add i32 %count, %step
  %again = icmp ult i32 %next, 10
  br i1 %again, label %loop, label %exit
exit:
  %result = phi i32 [ %more, %dead ], [ 1, %named ], [ 2, %loop ], [ %next, %latch ]
  ret i32 %result
}

define void @tidy_already() {
  ret void
}
