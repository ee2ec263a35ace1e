// The HTML report's script for the timeline, the slowest tests and modules, and the label shares.
#include "page.hpp"

namespace assay::detail {

std::string_view page_script_charts() {
  return R"js(
// A bar for each stretch of a job's time: an attempt, or a row where rows ran apart.
function collectBars() {
  const bars = [];
  function add(outcome, test) {
    for (const attempt of outcome.attempts ?? []) add(attempt, test);
    const apart = outcome.children.filter(child => child.job && child.started_ms);
    for (const row of apart) add(row, test);
    if (apart.length || !outcome.started_ms || outcome.status === 'stale') return;
    bars.push({test, outcome, start: outcome.started_ms, length: outcome.duration_ms});
  }
  // CTest does not tell when it started the tests that Assay did not declare.
  for (const test of tests) if (test.kind !== 'ctest') add(test, test);
  return bars.sort((a, b) => a.start - b.start);
}

// Times start at zero. Outcomes may come from separate runs, so a long silence is left out. CTest
// does not tell which job ran a test; such a test takes the first lane that is free.
function layOut(bars) {
  const laneEnds = [];
  let origin = bars[0].start;
  let span = 0;
  let shortened = false;
  for (const bar of bars) {
    if (bar.start - origin > span + 5000) [origin, shortened] = [bar.start - span, true];
    bar.start -= origin;
    const free = laneEnds.findIndex(end => !(end > bar.start));
    bar.lane = bar.outcome.job > 0 ? bar.outcome.job - 1 : free < 0 ? laneEnds.length : free;
    laneEnds[bar.lane] = bar.start + bar.length;
    span = Math.max(span, bar.start + bar.length);
  }
  return {lanes: laneEnds.length, span: span || 1, shortened};
}

function showTimeline() {
  const bars = collectBars();
  byId('timeline-card').hidden = !bars.length;
  if (!bars.length) return;
  const {lanes, span, shortened} = layOut(bars);
  byId('timeline-hint').textContent = 'click a test to see it, drag to zoom in' +
      (shortened ? '; pauses of over 5 s are left out' : '');
  const canvas = byId('timeline');
  const pen = canvas.getContext('2d');
  const [left, axis, laneHeight] = [48, 22, Math.max(Math.min(420 / lanes, 28), 2)];
  const laneName = bars.every(bar => bar.outcome.job) ? 'job' : 'lane';
  const layers = [...statuses].reverse().map(status =>
      [status, bars.filter(bar => bar.outcome.status === status)]);
  let [from, to, dragged] = [0, span, null];
  const scale = () => (canvas.clientWidth - left) / (to - from);
  const timeAt = x => from + (Math.max(x, left) - left) / scale();
  canvas.style.height = `${lanes * laneHeight + axis}px`;

  function draw(dragEnd) {
    const [width, height, perMs] = [canvas.clientWidth, canvas.clientHeight, scale()];
    const [style, colours] = [getComputedStyle(canvas), {}];
    const ink = name => pen.fillStyle = colours[name] ??= style.getPropertyValue(`--${name}`);
    byId('timeline-all').hidden = to - from === span;
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, {font: `11px ${style.fontFamily}`, textBaseline: 'middle'});
    const decade = 10 ** Math.floor(Math.log10(90 / perMs));
    const step = decade * [1, 2, 5, 10].find(factor => decade * factor * perMs >= 90);
    for (let tick = Math.ceil(from / step); tick * step <= to; ++tick) {
      const [time, x] = [tick * step, Math.round(left + (tick * step - from) * perMs)];
      ink('line');
      pen.fillRect(x, 0, 1, height - 4);
      ink('faint');
      const label = to < 1000 ? `${+time.toFixed(2)} ms` : `${+(time / 1000).toFixed(5)} s`;
      if (x + pen.measureText(label).width + 4 < width) pen.fillText(label, x + 4, height - 9);
    }
    for (let lane = 0; lane < lanes; lane += Math.ceil(14 / laneHeight)) {
      pen.fillText(`${laneName} ${lane + 1}`, 0, (lane + 0.5) * laneHeight);
    }
    // Failures are drawn last and never thinner than 3 pixels, so that they show among thousands.
    for (const [status, layer] of layers) {
      const thinnest = status === 'failed' || status === 'flaky' ? 3 : 0.75;
      for (const bar of layer) {
        if (bar.start > to || bar.start + bar.length < from) continue;
        const x = left + Math.max(bar.start - from, 0) * perMs;
        const wide = left + (Math.min(bar.start + bar.length, to) - from) * perMs - x;
        ink(status);
        pen.fillRect(Math.min(x, width - thinnest), (bar.lane + 0.1) * laneHeight,
                     Math.max(wide - 1, thinnest), laneHeight * 0.8);
        if (laneHeight < 16 || wide < 40 || pen.measureText(bar.outcome.name).width > wide - 10) continue;
        ink('card');
        pen.fillText(bar.outcome.name, x + 5, (bar.lane + 0.5) * laneHeight);
      }
    }
    if (dragEnd === undefined) return;
    pen.globalAlpha = 0.25;
    ink('accent');
    pen.fillRect(dragged, 0, dragEnd - dragged, height - axis);
  }

  function barAt({offsetX, offsetY}) {
    const [time, reach] = [timeAt(offsetX), 3 / scale()];
    const near = bars.filter(bar => bar.lane === Math.floor(offsetY / laneHeight) &&
        bar.start - reach <= time && time <= bar.start + bar.length + reach);
    return near.find(bar => isBad(bar.outcome)) ??
        near.findLast(bar => bar.start <= time) ?? near[0];
  }
  const tip = byId('tip');
  canvas.onpointerdown = event => {
    dragged = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    const bar = dragged === null && barAt(event);
    tip.hidden = !bar;
    if (dragged !== null) draw(event.offsetX);
    if (!bar) return;
    tip.textContent = `${bar.outcome.name}  ·  ${bar.outcome.status}  ·  ${duration(bar.length)}`;
    tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24)}px`;
    tip.style.top = `${event.clientY + 16}px`;
  };
  canvas.onpointerup = event => {
    if (dragged === null) return;
    const ends = [timeAt(dragged), Math.min(timeAt(event.offsetX), to)].sort((a, b) => a - b);
    const isClick = Math.abs(event.offsetX - dragged) < 5;
    if (!isClick && ends[1] - ends[0] > 0.1) [from, to] = ends;
    const bar = isClick && barAt(event);
    dragged = null;
    draw();
    if (bar) reveal(bar.test);
  };
  canvas.onpointerleave = () => tip.hidden = true;
  canvas.oncontextmenu = () => { dragged = null; };
  byId('timeline-all').onclick = () => {
    [from, to] = [0, span];
    draw();
  };
  addEventListener('resize', () => draw());
  matchMedia('(prefers-color-scheme: dark)').onchange = () => draw();
  draw();
}

function showRankings() {
  const slowest = testsBy('time').slice(0, 10).filter(test => test.duration_ms);
  byId('slowest').append(...slowest.map(test =>
      meter(test.name, test.duration_ms / slowest[0].duration_ms, duration(test.duration_ms),
            isBad(test) ? test.status : '', () => reveal(test))));
  const totals = new Map();
  for (const {module, duration_ms} of tests) totals.set(module, (totals.get(module) ?? 0) + duration_ms);
  const modules = [...totals].sort((a, b) => b[1] - a[1]).slice(0, 10);
  byId('modules').append(...modules.map(([module, ms]) =>
      meter(module, ms / modules[0][1], duration(ms), '', () => reveal(null, module))));
}

function showLabels() {
  const labelled = tests.flatMap(test => [test, ...test.children].map(outcome => ({test, outcome})))
      .filter(({outcome}) => Object.keys(outcome.property?.labels ?? {}).length);
  const most = 60;
  byId('labels-card').hidden = !labelled.length;
  byId('labels').append(...labelled.slice(0, most).map(({test, outcome}) => make('div', '',
      button('property', () => reveal(test), outcome.name, ' ',
             make('small', '', counted(outcome.property.cases, 'case'))),
      labelMeters(outcome.property))));
  if (labelled.length <= most) return;
  byId('labels').append(make('p', 'faint',
      `${number(labelled.length - most)} more have labels: choose one in the list above.`));
}

showRankings();
showLabels();
showTimeline();
)js";
}

}  // namespace assay::detail
