// The HTML report's script for the heading, the list of tests and the chosen test. Only the rows in
// view exist as elements, so the size of the run does not show in how the page responds.
#include "page.hpp"

namespace assay::detail {

std::string_view page_script_basics() {
  return R"js(
'use strict';
const byId = id => document.getElementById(id);
const report = JSON.parse(byId('report').textContent);
const tests = report.tests;
const marks = {failed: '✕', stale: '?', flaky: '!', passed: '✓', skipped: '–', disabled: '○'};
const statuses = Object.keys(marks);
const isBad = outcome => outcome.status === 'failed' || outcome.status === 'stale';
const number = n => n.toLocaleString('en');
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}
function button(className, onclick, ...children) {
  return Object.assign(make('button', className, ...children), {onclick});
}
const mark = status => make('span', `mark ${status}`, marks[status]);

function duration(ms) {
  if (ms < 9.95) return `${ms.toFixed(1)} ms`;
  if (ms < 999.5) return `${ms.toFixed(0)} ms`;
  if (ms < 59995) return `${(ms / 1000).toFixed(2)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

// A name, a bar and a figure; a button when it has an action.
function meter(name, share, figure, tone, action) {
  const fill = make('div', tone);
  fill.style.width = `${100 * Math.min(share || 0, 1)}%`;
  const parts = [make('span', 'name', name), make('div', 'track', fill), make('span', 'figure', figure)];
  return Object.assign(action ? button('meter', action, parts) : make('div', 'meter', parts), {title: name});
}
function labelMeters({labels, cases}) {
  return make('div', '', Object.entries(labels).sort((a, b) => b[1] - a[1]).map(([label, count]) =>
      meter(label, count / cases, `${(100 * count / Math.max(cases, 1)).toFixed(1)}%`)));
}

function showHeading() {
  const [words, tone] = report.failed ? [`${counted(report.failed, 'test')} failed`, 'failed']
      : report.interrupted ? ['The run was interrupted', 'stale']
      : report.stale ? [`No result for ${counted(report.stale, 'test')}`, 'stale']
      : report.flaky ? [`Passed, with ${counted(report.flaky, 'flaky test')}`, 'flaky']
      : report.passed ? [`${counted(report.passed, 'test')} passed`, 'passed']
      : ['No test ran', 'skipped'];
  Object.assign(byId('verdict'), {textContent: words, className: tone});
  const start = tests.reduce((first, test) => Math.min(first, test.started_ms || first), Infinity);
  byId('facts').textContent = [
    counted(tests.length, 'test'),
    report.shard && `shard ${report.shard.index}/${report.shard.count}`,
    report.duration_ms && duration(report.duration_ms),
    report.jobs && counted(report.jobs, 'job'),
    report.interrupted && 'interrupted',
    start < Infinity && new Date(start).toLocaleString([], {dateStyle: 'medium', timeStyle: 'short'}),
  ].filter(Boolean).join('  ·  ');
  for (const status of statuses.filter(status => report[status])) {
    byId('shares').appendChild(make('div', status)).style.flexGrow = report[status];
  }
}
showHeading();
)js";
}

std::string_view page_script_tests() {
  return R"js(
const spanKinds = ['', 'heading', 'removed', 'added', 'removed-word', 'added-word'];
function diffView(marked) {
  const view = make('pre', 'diff');
  let line = null;
  for (const span of marked.split('\x01').slice(1)) {
    const kind = spanKinds[span[0]];
    line ??= view.appendChild(make('div', kind.replace('-word', '')));
    line.append(make('span', kind.endsWith('-word') ? kind : '', span.slice(1)));
    if (span.endsWith('\n')) line = null;
  }
  return view;
}

function failureView(failure) {
  const [summary, ...rest] = failure.message.trimEnd().split('\n');
  const compared = !failure.diff && failure.kind !== 'snapshot' && 'expected' in failure &&
      'actual' in failure;
  return make('div', 'failure',
      make('p', '', make('b', '', summary)),
      make('p', 'place', failure.kind, failure.file && ` at ${failure.file}:${failure.line}`),
      rest.length && make('pre', '', rest.join('\n')),
      failure.diff && diffView(failure.diff),
      compared && make('pre', 'diff', make('div', 'removed', `expected: ${failure.expected}`),
                       make('div', 'added', `  actual: ${failure.actual}`)),
      failure.stack && make('pre', '', failure.stack.join('\n')));
}

// Outcomes as folds, each filled when it is first opened, and 200 at a time.
function folds(outcomes, titleOf, opensBad, from = 0) {
  const views = outcomes.slice(from, from + 200).map((outcome, i) => {
    const fold = make('details', '', make('summary', '', mark(outcome.status),
        make('span', 'name', titleOf(outcome, from + i)),
        make('span', 'figure', duration(outcome.duration_ms))));
    const fill = () => fold.children[1] || fold.append(make('div', 'stack', outcomeParts(outcome)));
    fold.ontoggle = fill;
    fold.open = opensBad && isBad(outcome) && from + i < 3;
    if (fold.open) fill();
    return fold;
  });
  const left = outcomes.length - from - views.length;
  const showMore = () => more.replaceWith(folds(outcomes, titleOf, opensBad, from + 200));
  const more = left && button('more', showMore, `${number(left)} more`);
  return make('div', '', views, more);
}

function outcomeParts(outcome) {
  const part = (title, content) => content ? [make('h4', '', title), content] : [];
  const block = text => text && make('pre', '', text);
  const {property, attempts, children, rerun} = outcome;
  const copy = button('', () => navigator.clipboard.writeText(rerun)
      .then(() => copy.textContent = 'Copied'), 'Copy');
  const parts = [
    outcome.skip_reason && make('p', '', outcome.skip_reason),
    ...outcome.failures.map(failureView),
    ...part('Input', block(property?.input.join('\n'))),
    ...part('Cases', property && make('div', '', make('p', '', [counted(property.cases, 'case'),
        `${number(property.discarded)} discarded`, counted(property.shrinks, 'shrink')].join(', ')),
        labelMeters(property))),
    ...part('Regressions', block(property?.notices)),
    ...part('Notes', block(outcome.notes.join('\n'))),
    ...part('Rows and subtests', children.length &&
        folds([...children].sort((a, b) => isBad(b) - isBad(a)), child => child.name, true)),
    ...part('Processes that had to be ended', block(outcome.strays?.join('\n'))),
    ...part('Output', block(outcome.output)),
    ...part(['Rerun', navigator.clipboard && copy], block(rerun)),
    ...part('Earlier attempts',
        attempts && folds(attempts, (_, i) => `Attempt ${i + 1}`, !isBad(outcome))),
  ].filter(Boolean);
  return parts.length ? parts : [make('p', 'faint', 'Nothing more was recorded.')];
}

const rowHeight = 30;
const wanted = new Set();
let listed = [];
let chosen = null;

function showRows() {
  const list = byId('list');
  const first = Math.max(Math.floor(list.scrollTop / rowHeight) - 5, 0);
  const last = first + Math.ceil(list.clientHeight / rowHeight) + 10;
  byId('rows').replaceChildren(...listed.slice(first, last).map((test, i) => {
    const row = make('div', 'row', mark(test.status), make('span', 'name', test.name),
        make('span', 'figure', test.duration_ms && duration(test.duration_ms)));
    row.style.top = `${(first + i) * rowHeight}px`;
    row.setAttribute('role', 'option');
    row.setAttribute('aria-selected', test === chosen);
    return Object.assign(row, {title: `${test.name}: ${test.status}`, onclick: () => choose(test)});
  }));
}

function choose(test) {
  chosen = test;
  const list = byId('list');
  const top = listed.indexOf(test) * rowHeight;
  list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + rowHeight - list.clientHeight);
  showRows();
  byId('detail').scrollTop = 0;
  if (!test) return byId('detail').replaceChildren(make('p', 'faint', 'No test matches.'));
  const facts = [test.module, test.kind, test.duration_ms && duration(test.duration_ms),
      test.peak_memory_bytes && `${(test.peak_memory_bytes / 2 ** 20).toFixed(1)} MiB`,
      test.seed && `seed ${test.seed}`];
  byId('detail').replaceChildren(
      make('div', '', make('h3', '', make('span', `badge ${test.status}`, test.status), test.name),
           make('p', 'faint', facts.filter(Boolean).join('  ·  ')),
           test.file && make('p', 'place', `${test.file}:${test.line ?? 1}`)),
      ...outcomeParts(test));
}

function searchText(outcome) {
  return outcome.searched ??= [outcome.name, outcome.module, outcome.output, outcome.skip_reason,
      ...outcome.notes, ...outcome.failures.map(failure => failure.message),
      ...outcome.children.map(searchText), ...(outcome.attempts ?? []).map(searchText)]
      .join('\n').toLowerCase();
}
const collator = new Intl.Collator('en', {numeric: true});
const orders = {
  status: (a, b) => statuses.indexOf(a.status) - statuses.indexOf(b.status),
  time: (a, b) => b.duration_ms - a.duration_ms,
  name: (a, b) => collator.compare(a.name, b.name),
};
const sorted = {};
const testsBy = order => sorted[order] ??= [...tests].sort(orders[order]);

function applyFilters() {
  const words = byId('search').value.toLowerCase().split(/\s+/).filter(Boolean);
  const module = byId('module').value;
  listed = testsBy(byId('order').value).filter(test =>
      (!wanted.size || wanted.has(test.status)) && (!module || test.module === module) &&
      words.every(word => searchText(test).includes(word)));
  for (const chip of byId('statuses').children) {
    chip.setAttribute('aria-pressed', wanted.has(chip.dataset.status));
  }
  byId('rows').style.height = `${listed.length * rowHeight}px`;
  byId('shown').textContent = `${number(listed.length)} of ${counted(tests.length, 'test')}`;
  choose(listed[0]);
}

// Shows a test, or a module, that was picked elsewhere on the page, whatever the filters were.
function reveal(test, module = '') {
  if (!listed.includes(test)) {
    wanted.clear();
    byId('search').value = '';
    byId('module').value = module;
    applyFilters();
  }
  if (test) choose(test);
  byId('explorer').scrollIntoView({block: 'nearest'});
}

for (const status of statuses.filter(status => report[status])) {
  const toggle = () => {
    if (!wanted.delete(status)) wanted.add(status);
    applyFilters();
  };
  const chip = button(status, toggle, mark(status), `${number(report[status])} ${status}`);
  byId('statuses').appendChild(chip).dataset.status = status;
}
for (const module of [...new Set(tests.map(test => test.module))].sort()) {
  byId('module').append(new Option(module, module));
}
for (const id of ['search', 'module', 'order']) byId(id).oninput = applyFilters;
byId('list').onscroll = showRows;
addEventListener('resize', showRows);
addEventListener('keydown', event => {
  const steers = event.target === byId('list') || event.target === byId('search');
  const step = steers && {ArrowDown: 1, ArrowUp: -1}[event.key];
  if (step) choose(listed[listed.indexOf(chosen) + step] ?? chosen);
  else if (event.key === '/' && event.target !== byId('search')) byId('search').focus();
  else return;
  event.preventDefault();
});
applyFilters();
)js";
}

}  // namespace assay::detail
