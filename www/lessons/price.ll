; RUN: phiscope opt -S -passes=cleanup %s
; EXECUTABLE
define i32 @price(i32 %items) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %total = phi i32 [ 0, %entry ], [ %sum, %join ]
  %more = icmp slt i32 %i, %items
  br i1 %more, label %body, label %done
body:
  br i1 true, label %sale, label %full
sale:
  br label %join
full:
  br label %join
join:
  %each = phi i32 [ 8, %sale ], [ 10, %full ]
  %sum = add i32 %total, %each
  %next = add i32 %i, 1
  br label %loop
done:
  ret i32 %total
}

define i32 @main() {
  %result = call i32 @price(i32 3)
  ret i32 %result
}
