; RUN: opt -passes=iroutliner -ir-outlining-no-cost
; opt 22.1.8 makes @plain call code that is compiled for AVX2.
define i32 @fast(i32 %a) "target-features"="+avx2" {
  %x = add i32 %a, 1
  %y = mul i32 %x, %a
  ret i32 %y
}

define i32 @plain(i32 %a) {
  %x = add i32 %a, 1
  %y = mul i32 %x, %a
  ret i32 %y
}
