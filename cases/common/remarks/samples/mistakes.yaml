--- !Passed
- a
--- !Odd
Pass: a
--- !Passed
Pass: a
--- !Passed
Pass: a
Name: b
Function: c
[a]: 1
--- !Passed
Pass: a
Name: b
Function: c
Colour: red
--- !Passed
Pass: a
Name: b
Function: c
Hotness: [1]
--- !Passed
Pass: a
Name: b
Function: c
Hotness: warm
--- !Passed
Pass: a
Name: b
Function: c
DebugLoc: a
--- !Passed
Pass: a
Name: b
Function: c
Args: a
--- !Passed
Pass: a
Name: b
Function: c
DebugLoc: { File: a, Byte: 1 }
--- !Passed
Pass: a
Name: b
Function: c
DebugLoc: { File: a }
--- !Passed
Pass: a
Name: b
Function: c
Args:
  - K: v
  - a
--- !Passed
Pass: a
Name: b
Function: c
Args:
  - K: v
    DebugLoc: { File: a, Line: 1, Column: 2 }
    DebugLoc: { File: a, Line: 1, Column: 2 }
--- !Passed
Pass: a
Name: b
Function: c
Args:
  - K: v
    L: w
--- !Passed
Pass: a
Name: b
Function: c
Args:
  - DebugLoc: { File: a, Line: 1, Column: 2 }
