// What the page's scripts share. They are joined into one, in the order that cmake/build/Embed.cmake
// gives. Every element is built from text, so nothing that a test printed can become markup.

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = id => /** @type {HTMLInputElement} */ (byId(id));

/** @type {RunReport} */
const report = JSON.parse(byId('report').textContent);
const tests = report.tests;
const marks = {failed: '✕', stale: '?', flaky: '!', passed: '✓', skipped: '–', disabled: '○'};
const statuses = /** @type {Status[]} */ (Object.keys(marks));

/** @param {Outcome} outcome */
const isBad = outcome => outcome.status === 'failed' || outcome.status === 'stale';
/** @param {number} n */
const number = n => n.toLocaleString('en');
/** @type {(n: number, noun: string) => string} */
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
/** @type {(part: number, all: number) => string} */
const percent = (part, all) => `${(part >= all ? 100 : Math.min(100 * part / all, 99.9)).toFixed(1)}%`;

/**
 * With all its attempts.
 * @param {Outcome} outcome
 */
const timeOf = outcome =>
    outcome.attempts?.reduce((sum, attempt) => sum + attempt.duration_ms, outcome.duration_ms) ??
    outcome.duration_ms;

/**
 * Its rows and subtests, at any depth.
 * @param {Outcome} outcome
 * @returns {Outcome[]}
 */
const partsOf = outcome => outcome.children.flatMap(child => [child, ...partsOf(child)]);

/** @type {(element: Element, content: Content) => void} */
function fill(element, content) {
  if (Array.isArray(content)) for (const one of content) fill(element, one);
  else if (content) element.append(content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content[]} content
 */
function make(tag, className, ...content) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, content);
  return element;
}

/** @type {(id: string, ...content: Content[]) => void} */
function show(id, ...content) {
  byId(id).replaceChildren();
  fill(byId(id), content);
}

/** @type {(className: string, onclick: () => void, ...content: Content[]) => HTMLButtonElement} */
const button = (className, onclick, ...content) =>
    Object.assign(make('button', className, content), {onclick});
/** @param {Status} status */
const mark = status => make('span', `mark ${status}`, marks[status]);

/** @param {number} ms */
function duration(ms) {
  if (ms < 9.95) return `${ms.toFixed(1)} ms`;
  if (ms < 999.5) return `${ms.toFixed(0)} ms`;
  if (ms < 59995) return `${(ms / 1000).toFixed(2)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/**
 * A name, a bar and a figure; a button when it has an action.
 * @type {(name: string, share: number, figure: string, tone?: string, action?: () => void) => HTMLElement}
 */
function meter(name, share, figure, tone = '', action) {
  const bar = make('div', tone);
  bar.style.width = `${100 * Math.min(share || 0, 1)}%`;
  const parts = [make('span', 'name', name), make('div', 'track', bar), make('span', 'figure', figure)];
  return Object.assign(action ? button('meter', action, parts) : make('div', 'meter', parts), {title: name});
}

/** @param {PropertyRecord} property */
function labelMeters({labels, cases}) {
  return make('div', '', Object.entries(labels).sort((a, b) => b[1] - a[1]).map(([label, count]) =>
      meter(label, count / cases, percent(count, Math.max(cases, 1)))));
}

/**
 * Plain http has no clipboard interface, and a frame of another origin may not use it.
 * @param {string} text
 */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    /** @param {ClipboardEvent} event */
    const give = event => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', give);
    const isCopied = document.execCommand('copy');
    document.removeEventListener('copy', give);
    return isCopied;
  }
}

/**
 * Where the browser allows no copying, the text is left selected for the reader to copy.
 * @type {(label: string, textOf: () => string) => HTMLButtonElement}
 */
function copyButton(label, textOf) {
  const copy = button('more', async () => {
    if (await copyText(textOf())) {
      copy.textContent = 'Copied';
      return;
    }
    const text = make('span', '', textOf());
    copy.replaceChildren('Copy this by hand: ', text);
    copy.style.userSelect = 'text';
    getSelection()?.selectAllChildren(text);
  }, label);
  return copy;
}
