// The filters, the list of tests and the chosen test. Only the rows in view exist as elements, so the
// size of the run does not show in how the page responds.

const rowHeight = 30;
/** @type {Outcome[]} */
let listed = [];
/** @type {Outcome | undefined} */
let chosen;

/** @param {string} name */
const testsNamed = name => tests.filter(test => test.name === name);
/** @param {Outcome} test */
const runsOf = test => [test, ...test.attempts ?? []];
const wantedStatuses = () => choice('status').split(',').filter(Boolean);

/**
 * @param {Outcome | undefined} test
 * @param {Outcome} [focus] One of its rows, subtests or attempts.
 * @param {string} [gesture]
 */
function noteTest(test, focus, gesture) {
  const runs = test ? runsOf(test) : [];
  const attempt = Math.max(runs.findLastIndex(run => holds(run, focus)), 0);
  note({
    test: test?.name,
    namesake: test && testsNamed(test.name).indexOf(test),
    attempt,
    part: focus === runs[attempt] ? '' : focus?.name,
  }, gesture);
}

function showRows() {
  const list = byId('list');
  const first = Math.max(Math.floor(list.scrollTop / rowHeight) - 5, 0);
  const last = first + Math.ceil(list.clientHeight / rowHeight) + 10;
  show('rows', listed.slice(first, last).map((test, i) => {
    const row = make('div', 'row', mark(test.status), make('span', 'name', test.name),
        make('span', 'figure', timeOf(test) > 0 && duration(timeOf(test))));
    row.style.top = `${(first + i) * rowHeight}px`;
    row.setAttribute('role', 'option');
    row.setAttribute('aria-selected', `${test === chosen}`);
    if (test === chosen) row.id = 'chosen';
    return Object.assign(row, {title: `${test.name}: ${test.status}`, onclick: () => choose(test)});
  }));
}

function showChosenTest() {
  const name = choice('test');
  chosen = name ? testsNamed(name)[Number(choice('namesake'))] : listed[0];
  const list = byId('list');
  const top = chosen ? listed.indexOf(chosen) * rowHeight : 0;
  list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + rowHeight - list.clientHeight);
  showRows();
  const detail = byId('detail');
  detail.scrollTop = 0;
  if (!chosen) {
    show('detail', make('p', 'faint', name ? `This run has no test ${name}.` : 'No test matches.'));
    return;
  }
  const run = runsOf(chosen)[Number(choice('attempt'))] ?? chosen;
  const focus = partsOf(run).find(part => part.name === choice('part')) ??
      (run === chosen ? searchFor(choice('q')).partOf(chosen) : run);
  show('detail', testView(chosen, focus));
  const fold = detail.querySelector('.focused')?.getBoundingClientRect();
  const pane = detail.getBoundingClientRect();
  if (fold && fold.bottom > pane.bottom) detail.scrollTop = fold.top - pane.top;
}

function showExplorer() {
  const [wanted, module] = [wantedStatuses(), choice('module')];
  const order = orders.has(choice('order')) ? choice('order') : 'status';
  for (const [id, value] of [['search', choice('q')], ['module', module], ['order', order]]) {
    if (field(id).value !== value) field(id).value = value;
  }
  for (const chip of byId('statuses').children) {
    chip.setAttribute('aria-pressed', `${wanted.includes(chip.className)}`);
  }
  listed = searchFor(choice('q')).among(testsBy(order).filter(test =>
      (!wanted.length || wanted.includes(test.status)) && (!module || test.module === module)));
  byId('rows').style.height = `${listed.length * rowHeight}px`;
  show('shown', `${number(listed.length)} of ${counted(tests.length, 'test')}`);
  showChosenTest();
}

/** @type {(test: Outcome, gesture?: string) => void} */
function choose(test, gesture) {
  noteTest(test, undefined, gesture);
  showChosenTest();
}

/** @type {(changes: Record<string, string>, gesture?: string) => void} */
function filter(changes, gesture) {
  note({...changes, test: '', namesake: '', attempt: '', part: ''}, gesture);
  showExplorer();
}

/** On a narrow screen the test is below the list, and as long as it needs to be. */
function scrollToChosenTest() {
  const isNarrow = getComputedStyle(byId('detail').parentElement ?? document.body).display !== 'grid';
  if (isNarrow) (byId('detail').querySelector('.focused') ?? byId('detail')).scrollIntoView();
  else byId('explorer').scrollIntoView({block: 'nearest'});
}

/**
 * Shows a test that was picked elsewhere on the page, whatever the filters were.
 * @type {(test: Outcome, focus?: Outcome) => void}
 */
function reveal(test, focus) {
  lastGesture = '';
  if (!listed.includes(test)) note({q: '', status: '', module: ''}, 'reveal');
  noteTest(test, focus, 'reveal');
  showExplorer();
  scrollToChosenTest();
}

/** @param {KeyboardEvent} event */
function stepOf({key, target}) {
  if (target !== byId('list') && target !== byId('search')) return 0;
  const page = Math.max(Math.floor(byId('list').clientHeight / rowHeight) - 1, 1);
  const far = target === byId('list') ? Infinity : 0;
  return {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: far, Home: -far}[key] ?? 0;
}

function setUpExplorer() {
  show('statuses', statuses.filter(status => report[status]).map(status => button(status, () => {
    const wanted = wantedStatuses();
    const others = wanted.filter(other => other !== status);
    filter({status: (wanted.includes(status) ? others : [...others, status]).join()});
  }, mark(status), `${number(report[status])} ${status}`)));
  for (const module of [...new Set(tests.map(test => test.module))].sort()) {
    byId('module').append(new Option(module, module));
  }
  byId('search').oninput = () => filter({q: field('search').value}, 'typing');
  for (const id of ['module', 'order']) byId(id).oninput = () => filter({[id]: field(id).value});
  byId('list').setAttribute('aria-activedescendant', 'chosen');
  byId('list').onscroll = showRows;
  addEventListener('resize', showRows);
  addEventListener('keydown', event => {
    const step = stepOf(event);
    if (step && listed.length) {
      const at = chosen ? listed.indexOf(chosen) : -1;
      choose(listed[Math.max(Math.min(at + step, listed.length - 1), 0)], 'keys');
    } else if (event.key === '/' && !(event.target instanceof HTMLInputElement)) {
      byId('search').focus();
    } else {
      return;
    }
    event.preventDefault();
  });
}
