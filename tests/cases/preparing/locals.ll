; RUN: opt -passes=mem2reg
declare void @escape(ptr)

define i32 @kinds(i32 %n, i1 %c) {
entry:
  %once = alloca i32
  %scratch = alloca i32
  %sum = alloca i32
  %maybe = alloca i32
  %unused = alloca i32
  %shared = alloca i32
  store i32 %n, ptr %once
  store i32 0, ptr %sum
  call void @escape(ptr %shared)
  br label %head
head:
  %limit = load i32, ptr %once
  %old = load i32, ptr %sum
  %more = icmp slt i32 %old, %limit
  br i1 %more, label %body, label %done
body:
  store i32 2, ptr %scratch
  %two = load i32, ptr %scratch
  store i32 3, ptr %scratch
  %new = add i32 %old, %two
  br i1 %c, label %add, label %latch
add:
  store i32 %new, ptr %sum
  store i32 7, ptr %maybe
  store i32 8, ptr %maybe
  br label %latch
latch:
  br label %head
done:
  %result = load i32, ptr %maybe
  ret i32 %result
}
