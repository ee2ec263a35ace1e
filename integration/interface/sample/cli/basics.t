  $ zipper --help
  listening
