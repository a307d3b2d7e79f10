define void @f(i32 %x, i1 %c, ptr %p) {
  br i1 %c, label %a, label %b
a:
  %y = add i32 %x, 1
  br label %b
b:
  store i32 %y, ptr %p
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = add i32 %y, 1
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %y = phi i32 [ 0, %a ]
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
entry:
  br label %b
a:
  ret void
b:
  %y = phi i32 [ 0, %entry ], [ 1, %a ]
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
entry:
  br i1 %c, label %b, label %b
b:
  %y = phi i32 [ 0, %entry ], [ 1, %entry ]
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
entry:
  br label %b
b:
  store i32 %x, ptr %p
  %y = phi i32 [ 0, %entry ]
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
entry:
  br label %entry
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  ret i32 %x
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  br i32 %x, label %a, label %a
a:
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  switch i32 %x, label %a [ i32 1, label %a i32 1, label %a ]
a:
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = trunc i32 %x to i64
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = fadd i32 %x, %x
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  %y = getelementptr { i8, i8 }, ptr %p, i32 0, i32 %x
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  call void (i32) %p(i1 %c)
  ret void
}
; ---
define void @f(i32 %x, i1 %c, ptr %p) {
  invoke void %p() to label %a unwind label %a
a:
  ret void
}
; ---
define void @f(ptr %p) personality ptr null {
  %y = invoke i32 %p() to label %a unwind label %b
a:
  ret void
b:
  %e = landingpad i32 cleanup
  store i32 %y, ptr %p
  ret void
}
