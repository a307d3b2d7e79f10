int main(void) { return 0; }
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = add i32 %x 1
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = ad i32 %x, 1
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = add i32 %x, %z
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = add i64 %x, 1
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %x = add i32 1, 1
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  br label %nowhere
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = add i32 %x, 1
next:
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %5 = add i32 %x, 1
  %2 = add i32 %x, 2
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = store i32 %x, ptr %p
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = load i32* %p
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = icmp oeq i32 %x, 1
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = fadd float 0.1, 1.0
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = extractvalue { i8 } undef, 1
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  store i32 %x, ptr %p, align 3
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  call void @g()
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  ret void, !note !4
}
; ---
@text = constant [2 x i8] c"abc"
; ---
@"größe" = global i32 null
; ---
@text = constant [2 x i8] c"ab
; ---
%list = type { i32, %list }
; ---
@g = global %missing zeroinitializer
; ---
@g = global i64 mul (i64 ptrtoint (ptr @g to i64), i64 2)
; ---
attributes #0 = { nounwind speedy }
; ---
%y = add i32 1, 2
; ---
declare void @f(ptr align(9))
; ---
declare void @f() memory(argmem: often)
