; RUN: opt -passes=iroutliner -ir-outlining-no-cost
define i32 @sign(i32 %a) {
entry:
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %none, label %some
some:
  %below = icmp slt i32 %a, 0
  br i1 %below, label %minus, label %plus
none:
  ret i32 0
minus:
  ret i32 -1
plus:
  ret i32 1
}

define i32 @class(i32 %a) {
entry:
  %nine = icmp eq i32 %a, 9
  br i1 %nine, label %edge, label %other
other:
  %digit = icmp slt i32 %a, 9
  br i1 %digit, label %low, label %high
edge:
  ret i32 2
low:
  ret i32 3
high:
  ret i32 4
}

define void @spin(ptr %p) {
entry:
  store volatile i8 0, ptr %p
  br label %again
again:
  store volatile i8 1, ptr %p
  br label %again
}

define void @hang(ptr %p) {
entry:
  store volatile i8 0, ptr %p
  br label %again
again:
  store volatile i8 1, ptr %p
  br label %again
}
