; Debug intrinsics, as LLVM 18 and earlier wrote them, are read as debug records.
define i32 @twice(i32 %x) !dbg !3 {
  call void @llvm.dbg.value(metadata !DIArgList(i32 %x, i32 %y), metadata !5, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !6
  %y = add i32 %x, %x
  tail call void @llvm.dbg.value(metadata i32 %y, metadata !5, metadata !DIExpression()), !dbg !6
  call void @llvm.dbg.label(metadata !7), !dbg !6
  ret i32 %y, !dbg !DILocation(line: 3, scope: !3)
}

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.dbg.label(metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "twice.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "twice", file: !1, type: !4, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocalVariable(name: "y", scope: !3)
!6 = !DILocation(line: 2, column: 7, scope: !3)
!7 = !DILabel(scope: !3, name: "end", file: !1, line: 3)
