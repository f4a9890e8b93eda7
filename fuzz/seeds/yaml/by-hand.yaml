%YAML 1.2
--- !Analysis # comment
{ "Pass": &a p, Name: !!str n, Function: f, Args: [ { K: v } ] }
--- !Failure
? Pass
: |
  p
Name: >-
  n
Function: *a
