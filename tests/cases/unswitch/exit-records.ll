; RUN: opt -passes='simple-loop-unswitch<nontrivial>'
; Debug records that follow an exit's PHIs are copied with them, and read the copies.
declare void @g()
declare i1 @c()
declare i32 @v()

define i32 @branched(i1 %k, i32 %n) !dbg !3 {
entry:
  br label %h
h:
  %a = call i32 @v()
  br i1 %k, label %t, label %l
t:
  call void @g()
  br label %l
l:
  %c = call i1 @c()
  br i1 %c, label %h, label %x
x:
  %p = phi i32 [ %a, %l ]
  %q = phi i32 [ %a, %l ]
    #dbg_value(i32 %q, !5, !DIExpression(), !6)
    #dbg_value(!DIArgList(i32 %p, i32 %n), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !6)
  %r = add i32 %p, %q
    #dbg_value(!DIArgList(i32 %p, i32 %n), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus, DW_OP_stack_value), !6)
  ret i32 %r
}

define i32 @switched(i8 %k, i32 %n) !dbg !7 {
entry:
  br label %h
h:
  %a = call i32 @v()
  switch i8 %k, label %l [ i8 0, label %t  i8 1, label %u ]
u:
  %b = call i32 @v()
  br label %l
t:
  call void @g()
  br label %l
l:
  %c = call i1 @c()
  br i1 %c, label %h, label %x
x:
  %p = phi i32 [ %a, %l ]
  %q = phi i32 [ %a, %l ]
    #dbg_value(i32 %q, !8, !DIExpression(), !9)
    #dbg_value(!DIArgList(i32 %p, i32 %n), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
  %r = add i32 %p, %q
    #dbg_value(!DIArgList(i32 %p, i32 %n), !8, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus, DW_OP_stack_value), !9)
  ret i32 %r
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "branched", file: !2, type: !4, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "s", scope: !3)
!6 = !DILocation(line: 1, scope: !3)
!7 = distinct !DISubprogram(name: "switched", file: !2, type: !4, unit: !1, spFlags: DISPFlagDefinition)
!8 = !DILocalVariable(name: "s", scope: !7)
!9 = !DILocation(line: 1, scope: !7)
