--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: a.c, Line: 3, Column: 4 }
Function:        "é\x01"
Hotness:         5
Args:
  - Callee:          g
    DebugLoc:        { File: 'b/it''s.c', 
                       Line: 6, Column: 0 }
  - String:          ''' into '''
  - String:          "\n"
...
--- !Passed
Pass: p
Name: n
Function: f
...
