// The sources of `assay coverage`: which lines ran, and in which tests.

/** @type {Coverage | null} */
const coverage = JSON.parse(byId('coverage').textContent);
/** @type {SourceFile | undefined} */
let openFile;

/** @param {SourceFile} file */
const linesRun = file => file.lines.filter(([, count]) => count).length;

/** @param {Coverage} counts */
function showFiles({files}) {
  const wanted = field('file-search').value.trim().toLowerCase();
  show('files', files.filter(file => file.name.toLowerCase().includes(wanted)).map(file => {
    const [run, all] = [linesRun(file), file.lines.length];
    const view = meter(file.name, run / all, percent(run, all), run === all ? 'passed' : 'flaky', () => {
      note({file: file.name, line: ''});
      showSources();
    });
    view.setAttribute('aria-current', `${file === openFile}`);
    return view;
  }));
}

/** @param {SourceFile} file */
function sourceView(file) {
  const byNumber = new Map(file.lines.map(line => [line[0], line]));
  return file.text.replace(/\n$/, '').split('\n').map((text, i) => {
    const line = byNumber.get(i + 1);
    const cells = [make('span', 'figure', `${i + 1}`), make('span', 'figure', line && `${line[1]}×`), text];
    if (!line) return make('div', '', cells);
    const [, count, , taken, branches] = line;
    return button(!count ? 'missed' : taken < branches ? 'ran partly' : 'ran', () => {
      note({file: file.name, line: i + 1});
      showSources();
    }, cells);
  });
}

/**
 * 200 at a time.
 * @type {(some: Outcome[]) => HTMLElement}
 */
function testButtons(some) {
  const more = button('', () => more.replaceWith(testButtons(some.slice(200))),
                      `${number(some.length - 200)} more`);
  return make('div', '', some.slice(0, 200).map(test =>
      button('', () => reveal(test), mark(test.status), test.name)), some.length > 200 && more);
}

/** @type {(line: CountedLine | undefined, sets: number[][]) => Content} */
function whoView(line, sets) {
  if (!line) return make('p', 'faint', 'Choose a line to see the tests that ran it.');
  const [at, count, set, taken, branches] = line;
  const who = sets[set].map(index => tests[index]);
  const words = !count ? `No test ran line ${at}`
      : who.length ? `${counted(who.length, 'test')} ran line ${at}`
      : `Line ${at} ran in a program that was not given its test's environment`;
  return [make('p', '', words, branches > 0 && `; ${taken} of its ${branches} branches were taken`),
          testButtons(who)];
}

function showSources() {
  if (!coverage?.files.length) return;
  const source = byId('source');
  const file = coverage.files.find(({name}) => name === choice('file')) ?? coverage.files[0];
  if (file !== openFile) {
    openFile = file;
    show('source', sourceView(file));
    source.scrollTo(0, 0);
    for (const view of byId('files').children) {
      view.setAttribute('aria-current', `${view.getAttribute('title') === file.name}`);
    }
  }
  const at = Number(choice('line'));
  show('who', whoView(file.lines.find(line => line[0] === at), coverage.sets));
  source.querySelector('[aria-current]')?.removeAttribute('aria-current');
  const view = source.children[at - 1];
  if (!(view instanceof HTMLElement)) return;
  view.setAttribute('aria-current', 'true');
  const above = view.offsetTop - source.scrollTop;
  if (above < 0 || above + view.offsetHeight > source.clientHeight) {
    source.scrollTop = view.offsetTop - source.clientHeight / 2;
  }
}

function setUpSources() {
  if (!coverage?.files.length) return;
  const run = coverage.files.reduce((sum, file) => sum + linesRun(file), 0);
  const all = coverage.files.reduce((sum, file) => sum + file.lines.length, 0);
  byId('coverage-card').hidden = false;
  show('coverage-total', `${percent(run, all)} of lines (${number(run)} of ${number(all)})`);
  byId('file-search').oninput = () => showFiles(coverage);
  showFiles(coverage);
}
