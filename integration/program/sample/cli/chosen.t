  $ greeter
  hello, world
  $ command -v latecomer
  [127]
  $ cat here.txt; echo $TZ
  stays
  EST5
