Executables and tasks are on PATH, and DATA is here:

  $ greeter a; greet b; latecomer c; greet-team
  hello, a
  hello, b
  hello, c
  hello, team
  $ bracket 'x y'
  [a b][c;d][greet][${e}][x y] (no-eol)
  $ uname
  Linux
  $ ls -A "$TMPDIR"
  $ ls -A
  a note.txt
  fixtures
  $ test "$PWD" = "$CRAMTMP/passes.t"
