; RUN: opt -S -passes=dfa-jump-threading %s
; EXECUTABLE
; No block holds two state PHIs, yet two paths for state 0 cross in %second. main returns 11.
define i32 @cross(i1 %c, i1 %d) {
entry:
  br label %head
head:
  %state = phi i32 [ 9, %entry ], [ %p, %left ], [ %q, %right ]
  switch i32 %state, label %start [ i32 0, label %zero i32 1, label %one ]
start:
  br label %first
first:
  %p = phi i32 [ 0, %start ]
  br i1 %c, label %x, label %y
x:
  br label %second
y:
  br label %second
second:
  %q = phi i32 [ 1, %x ], [ 0, %y ]
  br i1 %d, label %left, label %right
left:
  br label %head
right:
  br label %head
zero:
  ret i32 10
one:
  ret i32 11
}

define i32 @main() {
  %result = call i32 @cross(i1 true, i1 false)
  ret i32 %result
}
