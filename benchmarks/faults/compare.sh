#!/bin/bash
# compare.sh PLAIN HOOKED: the best of five alternating runs of each, in nanoseconds.
# Fails if the hooks add more than 5 ns to an allocation.
set -euo pipefail

for _ in 1 2 3 4 5; do
  "$1" --benchmark_format=csv --benchmark_min_time=0.05 2>/dev/null | sed 's/^/plain,/'
  "$2" --benchmark_format=csv --benchmark_min_time=0.05 2>/dev/null | sed 's/^/hooked,/'
done | awk -F, '
  $2 !~ /^"/ { next }
  {
    name = $2
    gsub(/"|\/iterations.*/, "", name)
    if (!(name in seen)) order[seen[name] = ++count] = name
    if (!(($1, name) in best) || $4 + 0 < best[$1, name]) best[$1, name] = $4 + 0
  }
  END {
    printf "%-28s %10s %12s %10s\n", "", "no hooks", "hooks", "added"
    for (i = 1; i <= count; i++) {
      name = order[i]
      if (!(("plain", name) in best)) {
        printf "%-28s %10s %9.1f ms\n", name, "", best["hooked", name] / 1e6
        continue
      }
      added = best["hooked", name] - best["plain", name]
      printf "%-28s %7.1f ns %9.1f ns %7.1f ns\n", name, best["plain", name], best["hooked", name], added
      if (name !~ /pread/ && added > 5) too_slow = 1
    }
    if (too_slow) print "error: the hooks add more than 5 ns to an allocation"
    exit too_slow
  }'
