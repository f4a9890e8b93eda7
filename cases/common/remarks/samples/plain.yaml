--- !Missed
Pass: licm
Name: Hoisted
DebugLoc: { File: a.c, Line: 3, Column: 4 }
Function: sum
Hotness: 5
Args:
  - Callee: g
    DebugLoc: { File: b.c, Line: 6, Column: 7 }
  - String: ' is hot'
...
