// The heading and the rankings. As the last of the scripts, this also starts the page.

function showHeading() {
  const [words, tone] = report.failed ? [`${counted(report.failed, 'test')} failed`, 'failed']
      : report.interrupted ? ['The run was interrupted', 'stale']
      : report.stale ? [`No result for ${counted(report.stale, 'test')}`, 'stale']
      : report.flaky ? [`Passed, with ${counted(report.flaky, 'flaky test')}`, 'flaky']
      : report.passed ? [`${counted(report.passed, 'test')} passed`, 'passed']
      : ['No test ran', 'skipped'];
  Object.assign(byId('verdict'), {textContent: words, className: tone});
  const start = tests.reduce((first, test) => Math.min(first, test.started_ms || first), Infinity);
  show('facts', [
    counted(tests.length, 'test'),
    report.shard && `shard ${report.shard.index}/${report.shard.count}`,
    report.duration_ms && duration(report.duration_ms),
    report.jobs && counted(report.jobs, 'job'),
    report.interrupted && 'interrupted',
    start < Infinity && new Date(start).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'}),
  ].filter(Boolean).join('  ·  '));
  for (const status of statuses.filter(one => report[one])) {
    byId('shares').appendChild(make('div', status)).style.flexGrow = `${report[status]}`;
  }
}

function showRankings() {
  const slowest = testsBy('time').slice(0, 10).filter(timeOf);
  show('slowest', slowest.map(test =>
      meter(test.name, timeOf(test) / timeOf(slowest[0]), duration(timeOf(test)),
            isBad(test) ? test.status : '', () => reveal(test))));
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const test of tests) totals.set(test.module, (totals.get(test.module) ?? 0) + timeOf(test));
  const modules = [...totals].sort((a, b) => b[1] - a[1]).slice(0, 10);
  show('modules', modules.map(([module, ms]) => meter(module, ms / modules[0][1], duration(ms), '', () => {
    filter({q: '', status: '', module});
    byId('explorer').scrollIntoView();
  })));
}

function showLabels() {
  const most = 60;
  const labelled = tests.flatMap(test => [test, ...test.children].flatMap(outcome =>
      outcome.property && Object.keys(outcome.property.labels).length
          ? [{test, outcome, property: outcome.property}] : []));
  byId('labels-card').hidden = !labelled.length;
  show('labels',
      labelled.slice(0, most).map(({test, outcome, property}) => make('div', '',
          button('property', () => reveal(test, outcome === test ? undefined : outcome), outcome.name, ' ',
                 make('small', '', counted(property.cases, 'case'))),
          labelMeters(property))),
      labelled.length > most && make('p', 'faint',
          `${number(labelled.length - most)} more have labels: choose one in the list above.`));
}

showHeading();
setUpExplorer();
setUpSources();
showRankings();
showLabels();
showTimeline();
followAddress(() => {
  showExplorer();
  showSources();
});
if (choice('test')) scrollToChosenTest();
else if (choice('file')) byId('coverage-card').scrollIntoView();
