  $ true
  $ echo so' 'far; sleep 600
