  $ tool
  tool 1
