; RUN: opt -S -passes=dfa-jump-threading %s
; An invoke lies on the path, so its result and its landing pad both need repair.
declare i32 @read()

define i32 @scan() personality ptr null {
entry:
  br label %head
head:
  %state = phi i32 [ 0, %entry ], [ %next, %got ]
  switch i32 %state, label %join [ i32 0, label %first ]
first:
  br label %join
join:
  %next = phi i32 [ 1, %first ], [ 0, %head ]
  %byte = invoke i32 @read() to label %got unwind label %failed
got:
  %done = icmp eq i32 %byte, 0
  br i1 %done, label %exit, label %head
failed:
  %pad = landingpad { ptr, i32 } cleanup
  ret i32 %next
exit:
  ret i32 %byte
}
