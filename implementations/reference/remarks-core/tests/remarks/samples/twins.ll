; Has instructions whose mnemonics are odd on some target, and names of every kind that the YAML writer meets.
@total = global i32 0

declare i32 @elsewhere(i32)

define i32 @ordinary(i32 %a, i32* %p) !dbg !4 {
entry:
  %large = icmp sgt i32 %a, 3
  br i1 %large, label %"odd: #block", label %out, !dbg !5
"odd: #block":
  %read = load volatile i32, i32* %p
  %product = mul i32 %read, %a
  %answer = call i32 @elsewhere(i32 %product), !dbg !5
  store i32 %answer, i32* @total
  call void asm sideeffect "", ""()
  br label %out
out:
  %result = phi i32 [0, %entry], [%answer, %"odd: #block"]
  ret i32 %result
}

define i32 @0(i32 %a) !dbg !7 {
"it's \22quoted\22 \\ \07\08\0B\0C\1B\7F\C2\85\C2\A0\E2\80\A8\E2\80\A9":
  ret i32 %a
}

define i32 @"a, b\09c"(i32 %a) !dbg !9 {
"    deep\0Ashallow\0A":
  ret i32 0
}

define i32 @"caf\C3\A9"(i32 %a) {
"raw\0Abytes\0A caf\E9\01\0A":
  ret i32 1
}

define i32 @"(null)"(i32 %a) {
"one\0Abreak":
  ret i32 2
}

define i32 @"~"(i32 %a) {
"  indented\0A    block\0A  ]":
  ret i32 3
}

define i32 @"1e3"(i32 %a) {
"caf\E9 is cut short":
  ret i32 4
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: NoDebug)
!1 = !DIFile(filename: "comma,name.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "ordinary", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocation(line: 2, column: 3, scope: !4)
!6 = !DIFile(filename: "a name so long that the location wraps, Line, Column,\09and ends in a comma,", directory: "")
!7 = distinct !DISubprogram(name: "nameless", file: !6, line: 4, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!8 = !DIFile(filename: "C:\\a, b\\{c}.c", directory: "")
!9 = distinct !DISubprogram(name: "windows", file: !8, line: 5, type: !3, spFlags: DISPFlagDefinition, unit: !0)
