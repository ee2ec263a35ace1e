// All that is known of one test, with its rows, subtests and attempts.

const spanKinds = ['', 'heading', 'removed', 'added', 'removed-word', 'added-word'];

/** @param {string} marked */
function diffView(marked) {
  const view = make('pre', 'diff');
  let line = null;
  for (const span of marked.split('\x01').slice(1)) {
    const kind = spanKinds[Number(span[0])];
    line ??= view.appendChild(make('div', kind.replace('-word', '')));
    line.append(make('span', kind.endsWith('-word') ? kind : '', span.slice(1)));
    if (span.endsWith('\n')) line = null;
  }
  return view;
}

/** @param {Failure} failure */
function valuesView({kind, message, diff, expected, actual}) {
  if (diff || kind === 'snapshot' || expected === undefined || actual === undefined) return null;
  // EXPECT_EQ does not say which of its arguments is the expected one.
  const [removed, added] = message.startsWith('Expected equality')
      ? [` first: ${actual}`, `second: ${expected}`]
      : [`expected: ${expected}`, `  actual: ${actual}`];
  return make('pre', 'diff', make('div', 'removed', removed), make('div', 'added', added));
}

/** @param {Failure} failure */
function failureView(failure) {
  const [summary, ...rest] = failure.message.trimEnd().split('\n');
  return make('div', 'failure',
      make('p', '', make('b', '', summary)),
      make('p', 'place', failure.kind, failure.file && ` at ${failure.file}:${failure.line}`),
      rest.length > 0 && make('pre', '', rest.join('\n')),
      failure.diff && diffView(failure.diff),
      valuesView(failure),
      failure.stack && make('pre', '', failure.stack.join('\n')));
}

/** @param {NonNullable<Outcome['repeats']>} repeats */
function repeatsView({runs, failed, distinct}) {
  return make('div', 'stack',
      make('p', '', `Failed in ${number(failed)} of ${counted(runs, 'run')} (${percent(failed, runs)})`),
      distinct.length > 1 && distinct.map(({count, part, failure}) =>
          [make('p', 'faint', `${counted(count, 'run')} like this`, part && `, in ${part}`),
           failureView(failure)]));
}

/**
 * Whether `wanted` is the outcome, or lies anywhere within it.
 * @type {(outcome: Outcome, wanted: Outcome | undefined) => boolean}
 */
const holds = (outcome, wanted) => wanted !== undefined && (outcome === wanted ||
    [...outcome.children, ...outcome.attempts ?? []].some(other => holds(other, wanted)));

/**
 * Outcomes as folds, each filled when it is first opened, and 200 at a time. The one that holds
 * `focus` comes first, and is the only one that is open.
 * @param {[string, Outcome][]} titled
 * @param {boolean} opensBad
 * @param {Outcome | undefined} focus
 * @returns {HTMLElement}
 */
function folds(titled, opensBad, focus) {
  const first = titled.filter(([, outcome]) => holds(outcome, focus));
  const ordered = [...first, ...titled.filter(one => one !== first[0])];
  const views = ordered.slice(0, 200).map(([title, outcome], i) => {
    const fold = make('details', outcome === focus ? 'focused' : '',
        make('summary', '', mark(outcome.status), make('span', 'name', title),
             make('span', 'figure', duration(outcome.duration_ms))));
    const open = () => fold.children[1] || fold.append(make('div', 'stack', outcomeView(outcome, focus)));
    fold.ontoggle = open;
    fold.open = first.length ? i === 0 : opensBad && isBad(outcome) && i < 3;
    if (fold.open) open();
    return fold;
  });
  const rest = ordered.slice(200);
  const more = button('more', () => more.replaceWith(folds(rest, false, undefined)),
                      `${number(rest.length)} more`);
  return make('div', '', views, rest.length > 0 && more);
}

/**
 * @param {Outcome} outcome
 * @param {Outcome | undefined} focus
 * @returns {Content}
 */
function outcomeView(outcome, focus) {
  /** @type {(title: Content, content: Content) => Content} */
  const section = (title, content) => content && [make('h4', '', title), content];
  /** @param {string | undefined} text */
  const block = text => text && make('pre', '', text);
  const {property, attempts, children, repeats, rerun = ''} = outcome;
  const rows = [...children].sort((a, b) => Number(isBad(b)) - Number(isBad(a)));
  const sections = [
    outcome.skip_reason && make('p', '', outcome.skip_reason),
    ...outcome.failures.map(failureView),
    ...outcome.snapshots.map(({path, actual}) => section(`The whole value for ${path}`, block(actual))),
    section('Repeats', repeats && repeatsView(repeats)),
    section('Input', block(property?.input.join('\n'))),
    section('Cases', property && make('div', '', make('p', '', [counted(property.cases, 'case'),
        `${number(property.discarded)} discarded`, counted(property.shrinks, 'shrink')].join(', ')),
        labelMeters(property))),
    section('Regressions', block(property?.notices)),
    section('Notes', block(outcome.notes.join('\n'))),
    section('Rows and subtests', rows.length > 0 && folds(rows.map(row => [row.name, row]), true, focus)),
    section('Processes that had to be ended', block(outcome.strays?.join('\n'))),
    section('Output', block(outcome.output)),
    section(['Rerun', copyButton('Copy', () => rerun)], block(rerun)),
    section(repeats ? 'Other runs' : 'Earlier attempts', attempts &&
        folds(attempts.map((attempt, i) => [`Attempt ${i + 1}`, attempt]), !isBad(outcome), focus)),
  ].filter(Boolean);
  return sections.length ? sections : make('p', 'faint', 'Nothing more was recorded.');
}

/**
 * @param {Outcome} test
 * @param {Outcome | undefined} focus
 * @returns {Content}
 */
function testView(test, focus) {
  const facts = [test.module, test.kind, timeOf(test) && duration(timeOf(test)),
      test.peak_memory_bytes && `${(test.peak_memory_bytes / 2 ** 20).toFixed(1)} MiB`,
      test.seed && `seed ${test.seed}`];
  const link = copyButton('Copy link', () => {
    noteTest(test, focus);
    return linkHere();
  });
  return [
    make('div', '', make('span', 'link', link),
         make('h3', '', make('span', `badge ${test.status}`, test.status), test.name),
         make('p', 'faint', facts.filter(Boolean).join(' · ')),
         test.file && make('p', 'place', `${test.file}:${test.line ?? 1}`)),
    outcomeView(test, focus),
  ];
}
