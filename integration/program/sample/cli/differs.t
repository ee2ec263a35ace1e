The pattern outlives an update.

  $ greeter one; greeter two
  hello, * (glob)
  goodbye, two
  $ (exit 4)
