#!/bin/bash
# page.sh ASSAY: for reports of growing size, the memory that making all three formats takes, and how
# long Chromium needs to show the page and to answer a search.
set -euo pipefail
assay=$1
work=$(mktemp -d /tmp/assay-page.XXXXXX)
trap 'rm -rf "$work"' EXIT
chmod 777 "$work"
cd "$work"
# Chromium's sandbox does not work for root.
as_user=()
if ((EUID == 0)); then as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups); fi

for size in 1000 10000 100000; do
  awk -v size="$size" 'BEGIN {
    printf "{\"format\":1,\"tests\":["
    for (i = 0; i < size; ++i) {
      printf "%s{\"name\":\"Suite%d.Case%d\",\"module\":\"module%d\",\"status\":\"%s\",", \
        i ? "," : "", i / 50, i, i / 500, i % 100 ? "passed" : "failed"
      printf "\"duration_ms\":%d,\"started_ms\":%d,\"job\":%d}\n", 1 + i % 7, 1 + i, 1 + i % 8
    }
    print "]}"
  }' >report.json
  /usr/bin/time -o memory -f %M "$assay" merge report.json --json --junit out.xml --html page.html \
    >/dev/null 2>&1 || [[ $? == 1 ]]
  cat >>page.html <<'END'
<script>
const laidOut = () => (document.body.offsetHeight, performance.now());
const loaded = laidOut();
Object.assign(byId('search'), {value: 'case 77'}).dispatchEvent(new Event('input'));
document.documentElement.textContent =
    `shown after ${loaded.toFixed()} ms, first search ${(laidOut() - loaded).toFixed()} ms`;
</script>
END
  chmod a+r page.html
  times=$(HOME=$work TMPDIR=$work "${as_user[@]}" chromium --headless --disable-gpu \
    --disable-background-networking --disable-component-update \
    --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom "file://$work/page.html" 2>/dev/null |
    grep -o 'shown after [^<]*')
  echo "$size tests: merge took $(($(tail -n 1 memory) / 1024)) MB; $times"
done
