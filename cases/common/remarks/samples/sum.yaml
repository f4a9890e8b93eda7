--- !Missed
Pass:            inline
Name:            NoDefinition
DebugLoc:        { File: sum.c, Line: 7, Column: 18 }
Function:        sum
Args:
  - Callee:          opaque
    DebugLoc:        { File: sum.c, Line: 0, Column: 0 }
  - String:          ' will not be inlined into '
  - Caller:          sum
    DebugLoc:        { File: sum.c, Line: 4, Column: 0 }
  - String:          ' because its definition is unavailable'
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeLibcall
DebugLoc:        { File: sum.c, Line: 7, Column: 18 }
Function:        sum
Args:
  - String:          'loop not vectorized: '
  - String:          call instruction cannot be vectorized
...
--- !Analysis
Pass:            loop-vectorize
Name:            CantVectorizeInstruction
DebugLoc:        { File: sum.c, Line: 6, Column: 5 }
Function:        sum
Args:
  - String:          'loop not vectorized: '
  - String:          instruction cannot be vectorized
...
--- !Missed
Pass:            loop-vectorize
Name:            MissedDetails
DebugLoc:        { File: sum.c, Line: 6, Column: 5 }
Function:        sum
Args:
  - String:          loop not vectorized
...
