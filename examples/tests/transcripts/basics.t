A store begins with its first key:

  $ pantry shelf set rice 2kg
  $ pantry shelf set 'olive oil' 1l
  $ pantry shelf get rice
  2kg

Keys are listed in order, and the file is plain text:

  $ pantry shelf list
  olive oil
  rice
  $ cat shelf
  "olive oil" 1l
  rice 2kg

A value may come from anywhere, so this one is matched by a pattern:

  $ pantry shelf set bought "$(date +%F)"
  $ pantry shelf get bought
  \d{4}-\d\d-\d\d (re)
