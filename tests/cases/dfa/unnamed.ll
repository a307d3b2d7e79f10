; RUN: opt -S -passes=dfa-jump-threading %s
; Copies of unnamed values stay unnamed, so LLVM renumbers what follows them.
define i32 @blink(i1 %0) {
  br label %2
2:
  %3 = phi i32 [ 0, %1 ], [ 1, %4 ], [ 0, %5 ]
  switch i32 %3, label %5 [ i32 0, label %4 ]
4:
  br label %2
5:
  %6 = add i32 %3, 1
  br i1 %0, label %2, label %7
7:
  ret i32 %6
}
