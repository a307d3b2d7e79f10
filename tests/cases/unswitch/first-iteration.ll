; RUN: opt -passes='simple-loop-unswitch<nontrivial>'
; The test is certain to run only if %n is known not to be zero. Otherwise it is frozen.
define void @entered(ptr %out, i1 %c, i32 %n, i32 %start) {
entry:
  %any = icmp ult i32 %start, %n
  br i1 %any, label %head, label %done
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  br i1 %c, label %write, label %latch
write:
  store i32 %i, ptr %out
  br label %latch
latch:
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}
