; RUN: opt -passes='loop-mssa(simple-loop-unswitch<nontrivial>)'
@count = global i32 0
@flag = global i32 0
declare i32 @peek(ptr) memory(read) nounwind willreturn
declare void @poke()

define void @harmless(ptr %state, ptr noalias %out, ptr %floats) {
entry:
  %local = alloca i32
  br label %head
head:
  %mode = load i32, ptr %state, !tbaa !0
  %idle = icmp eq i32 %mode, 0
  br i1 %idle, label %wake, label %work
wake:
  call void @poke()
  br label %latch
work:
  store i32 1, ptr %out
  store i32 2, ptr %local
  %beside = getelementptr i32, ptr %state, i64 1
  store i32 3, ptr %beside
  store float 4.0, ptr %floats, !tbaa !3
  br label %latch
latch:
  %seen = call i32 @peek(ptr %out)
  %more = icmp ne i32 %seen, 0
  br i1 %more, label %head, label %done, !llvm.loop !5
done:
  ret void
}

define void @harmful(ptr %anywhere, i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mode = load i32, ptr @flag
  %idle = icmp eq i32 %mode, 0
  br i1 %idle, label %work, label %latch
work:
  store i32 %i, ptr @count
  br label %latch
latch:
  store i32 %i, ptr %anywhere
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"types"}
!3 = !{!4, !4, i64 0}
!4 = !{!"float", !2, i64 0}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
