; RUN: opt -passes=iroutliner -ir-outlining-no-cost
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i8 @scratch(i8 %a) {
  %local = alloca i8
  call void @llvm.lifetime.start.p0(ptr %local)
  store i8 %a, ptr %local
  %b = load i8, ptr %local
  call void @llvm.lifetime.end.p0(ptr %local)
  ret i8 %b
}

define i8 @scratch_too(i8 %a) {
  %local = alloca i8
  call void @llvm.lifetime.start.p0(ptr %local)
  store i8 %a, ptr %local
  %b = load i8, ptr %local
  call void @llvm.lifetime.end.p0(ptr %local)
  ret i8 %b
}

define i32 @free(i32 %a) {
  %x = add i32 %a, 1
  %y = mul i32 %x, %a
  ret i32 %y
}

define i32 @kept(i32 %a) "nooutline" {
  %x = add i32 %a, 1
  %y = mul i32 %x, %a
  ret i32 %y
}
