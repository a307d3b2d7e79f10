; RUN: opt -S -passes=dfa-jump-threading %s
; One function per reason to leave a switch alone.
declare void @barrier() convergent
declare void @once() noduplicate

define void @no_loop(i32 %x) {
entry:
  switch i32 %x, label %exit []
exit:
  ret void
}

define void @small(i32 %x, i1 %c, ptr %p) optsize {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ 1, %work ]
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  br label %head
exit:
  ret void
}

define void @in_memory(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ 1, %work ]
  %loaded = load i32, ptr %p
  switch i32 %loaded, label %exit [ i32 0, label %work ]
work:
  br label %head
exit:
  ret void
}

define void @computed(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ %next, %work ]
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  %next = add i32 %state, 1
  br label %head
exit:
  ret void
}

define void @select_used_twice(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ %next, %work ]
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  %next = select i1 %c, i32 0, i32 1
  store i32 %next, ptr %p
  br label %head
exit:
  ret void
}

define void @select_before_test(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ %next, %work ]
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  %next = select i1 %c, i32 0, i32 1
  br i1 %c, label %head, label %exit
exit:
  ret void
}

define void @unchanged_state(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ %state, %work ]
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  br label %head
exit:
  ret void
}

define void @only_default(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ 1, %work ]
  switch i32 %state, label %work []
work:
  br label %head
exit:
  ret void
}

define void @convergent(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ 1, %work ]
  call void @barrier()
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  br label %head
exit:
  ret void
}

define void @noduplicate(i32 %x, i1 %c, ptr %p) {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ 1, %work ]
  call void @once()
  switch i32 %state, label %exit [ i32 0, label %work ]
work:
  br label %head
exit:
  ret void
}
