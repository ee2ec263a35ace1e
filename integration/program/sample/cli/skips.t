  $ echo not today; exit 80
