; RUN: opt -passes=prepare,simple-loop-unswitch
define i32 @count(i32 %stop) noinline optnone {
entry:
  %stop.addr = alloca i32
  %i = alloca i32
  store i32 %stop, ptr %stop.addr
  store i32 0, ptr %i
  br label %head
head:
  %0 = load i32, ptr %stop.addr
  %stops = icmp ne i32 %0, 0
  br i1 %stops, label %done, label %body
body:
  %1 = load i32, ptr %i
  %next = add i32 %1, 1
  store i32 %next, ptr %i
  %more = icmp ult i32 %next, 9
  br i1 %more, label %head, label %done
done:
  %2 = load i32, ptr %i
  ret i32 %2
}
