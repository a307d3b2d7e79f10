; RUN: opt -passes='simple-loop-unswitch<nontrivial>'
declare void @work(i32)
declare i32 @personality(...)

define void @unwinds(i1 noundef %c) personality ptr @personality {
entry:
  br label %head
head:
  %amount = select i1 %c, i32 1, i32 2
  invoke void @work(i32 %amount) to label %head unwind label %caught
caught:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
