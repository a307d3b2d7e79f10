; RUN: opt -passes='simple-loop-unswitch<nontrivial>'
declare void @llvm.experimental.guard(i1, ...)

define i32 @sum(i1 %safe, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void (i1, ...) @llvm.experimental.guard(i1 %safe) [ "deopt"(i32 %i) ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret i32 %next
}
