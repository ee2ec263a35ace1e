  $ tool echo "a b"
  [a b]
