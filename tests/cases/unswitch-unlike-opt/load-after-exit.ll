; RUN: opt -passes='loop-mssa(simple-loop-unswitch<nontrivial>)'
; @check never returns for a null pointer, so the loop does not load from one. opt loads before the loop.
declare void @check(ptr) memory(inaccessiblemem: readwrite)

define void @poll(ptr %flag, ptr noalias %out) {
entry:
  br label %head
head:
  call void @check(ptr %flag)
  %value = load i32, ptr %flag
  %set = icmp ne i32 %value, 0
  br i1 %set, label %write, label %latch
write:
  store i32 1, ptr %out
  br label %latch
latch:
  br label %head
}
