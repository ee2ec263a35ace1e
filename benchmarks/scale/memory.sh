#!/bin/bash
# memory.sh COMMAND...: the most memory that a command and its descendants hold together, with each
# shared page counted once. It looks twice a second, so it suits long runs.
set -u

family() {
  local child
  echo "/proc/$1/smaps_rollup"
  # shellcheck disable=SC2013
  for child in $(cat /proc/"$1"/task/*/children 2>/dev/null); do family "$child"; done
}

"$@" >/dev/null &
root=$! most=0
while kill -0 $root 2>/dev/null; do
  now=$(family $root | xargs cat 2>/dev/null | awk '/^Pss:/ { sum += $2 } END { print sum + 0 }')
  ((now <= most)) || most=$now
  sleep 0.5
done
wait $root && echo "$SECONDS s, and $((most / 1024)) MB in all"
