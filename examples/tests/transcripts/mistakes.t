A wrong call shows the usage:

  $ pantry
  usage: pantry FILE * (glob)
  [2]

A key that is not there:

  $ pantry fixtures/kitchen get caviar
  pantry: no such key: caviar
  [1]

A damaged file is named, with the line, and is left alone:

  $ pantry fixtures/damaged set tea green
  pantry: fixtures/damaged: line 2 is not a key and a value
  [1]
  $ cmp fixtures/damaged "$TESTDIR/../../fixtures/damaged"
