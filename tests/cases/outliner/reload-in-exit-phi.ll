; RUN: opt -passes=iroutliner -ir-outlining-no-cost
; The arithmetic is outlined first, so the exit PHIs of the second group take a reload.
define i32 @f(i32 %a, i1 %c) {
entry:
  %0 = mul i32 %a, %a
  %1 = sub i32 %0, 3
  %2 = shl i32 %1, 2
  %3 = sdiv i32 %2, 5
  %4 = ashr i32 %3, 1
  %seed = srem i32 %4, 7
  switch i32 %a, label %test []
test:
  br i1 %c, label %flip, label %join
flip:
  %flipped = xor i32 %seed, -1
  br label %join
join:
  %result = phi i32 [ %seed, %test ], [ %flipped, %flip ], [ 0, %never ]
  ret i32 %result
never:
  br label %join
}

define i32 @g(i32 %a, i1 %c) {
entry:
  %0 = mul i32 %a, %a
  %1 = sub i32 %0, 3
  %2 = shl i32 %1, 2
  %3 = sdiv i32 %2, 5
  %4 = ashr i32 %3, 1
  %start = srem i32 %4, 7
  switch i32 %a, label %test []
test:
  br i1 %c, label %flip, label %join
flip:
  %flipped = xor i32 %start, -1
  br label %join
join:
  %result = phi i32 [ %start, %test ], [ %flipped, %flip ]
  ret i32 %result
}
