; RUN: opt -passes=loop-simplify,lcssa
declare i1 @more()

define i32 @shapes(i1 %c, i1 %skip) {
entry:
  br i1 %skip, label %done, label %choose
choose:
  br i1 %c, label %head, label %other
other:
  br label %head
head:
  %i = phi i32 [ 0, %choose ], [ 1, %other ], [ %next, %again ], [ %twice, %latch ]
  %next = add i32 %i, 1
  %a = call i1 @more()
  br i1 %a, label %again, label %latch
again:
  %b = call i1 @more()
  br i1 %b, label %head, label %left
latch:
  %twice = add i32 %next, 1
  %d = call i1 @more()
  br i1 %d, label %head, label %left
left:
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %next, %left ]
  ret i32 %result
}

define void @hidden_nest(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i, %head ], [ %next, %latch ]
  %a = call i1 @more()
  br i1 %a, label %head, label %latch
latch:
  %next = add i32 %i, 1
  %b = icmp ne i32 %next, %n
  br i1 %b, label %head, label %done
done:
  ret void
}
