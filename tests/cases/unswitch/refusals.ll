; RUN: opt -passes='simple-loop-unswitch<nontrivial>'
declare i1 @more()
declare i1 @together() convergent

define void @small(i1 %c) optsize {
entry:
  br label %head
head:
  %more = call i1 @more()
  br i1 %c, label %extra, label %latch
extra:
  br label %latch
latch:
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @convergent(i1 %c) {
entry:
  br label %head
head:
  %more = call i1 @together()
  br i1 %c, label %extra, label %latch
extra:
  br label %latch
latch:
  br i1 %more, label %head, label %done
done:
  ret void
}

define void @two_entrances(i1 %c) {
entry:
  br label %head
head:
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  %more = call i1 @more()
  br i1 %more, label %left, label %head
}

define void @not_hoisted(i32 %flag) {
entry:
  br label %head
head:
  %set = icmp ne i32 %flag, 0
  br i1 %set, label %head, label %done
done:
  ret void
}
