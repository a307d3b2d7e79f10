@fixed = constant i32 1
declare void @unknown()
declare ptr @malloc(i64)

define i32 @divides_by_zero() {
  %q = sdiv i32 1, 0
  ret i32 %q
}
define void @branches_on_poison() {
  %big = add nsw i8 127, 1
  %c = icmp eq i8 %big, 0
  br i1 %c, label %a, label %a
a:
  ret void
}
define i32 @reads_past_the_end() {
  %p = alloca i16
  %v = load i32, ptr %p
  ret i32 %v
}
define void @writes_a_constant() {
  store i32 2, ptr @fixed
  ret void
}
define void @arrives_where_it_cannot() {
  unreachable
}
define void @calls_the_unknown() {
  call void @unknown()
  ret void
}
define void @never_ends() {
  br label %a
a:
  br label %a
}
define void @recurses() {
  call void @recurses()
  ret void
}
define void @takes_all_memory() {
  %p = call ptr @malloc(i64 1000000000000)
  ret void
}
