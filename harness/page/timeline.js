// When each test ran, with a lane for each job.

function collectBars() {
  /** @type {Bar[]} */
  const bars = [];
  /** @type {(outcome: Outcome, test: Outcome) => void} */
  function add(outcome, test) {
    for (const attempt of outcome.attempts ?? []) add(attempt, test);
    const apart = outcome.children.filter(child => child.job && child.started_ms);
    for (const row of apart) add(row, test);
    if (apart.length || !outcome.started_ms || outcome.status === 'stale') return;
    bars.push({test, outcome, start: outcome.started_ms, length: outcome.duration_ms, lane: 0});
  }
  // CTest does not tell when it started the tests that Assay did not declare.
  for (const test of tests) if (test.kind !== 'ctest') add(test, test);
  return bars.sort((a, b) => a.start - b.start);
}

/**
 * Times start at zero. Outcomes may come from separate runs, so a long silence is left out. CTest
 * does not tell which job ran a test; such a test takes the first lane that is free.
 * @param {Bar[]} bars
 */
function layOut(bars) {
  /** @type {number[]} */
  const laneEnds = [];
  let origin = bars[0].start;
  let span = 0;
  let shortened = false;
  for (const bar of bars) {
    if (bar.start - origin > span + 5000) [origin, shortened] = [bar.start - span, true];
    bar.start -= origin;
    const free = laneEnds.findIndex(end => !(end > bar.start));
    bar.lane = bar.outcome.job ? bar.outcome.job - 1 : free < 0 ? laneEnds.length : free;
    laneEnds[bar.lane] = bar.start + bar.length;
    span = Math.max(span, bar.start + bar.length);
  }
  return {lanes: laneEnds.length, span: span || 1, shortened};
}

class Timeline {
  canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
  left = 48;
  axis = 22;
  from = 0;
  /** @type {Bar | undefined} The one that the keys have come to. */
  current;

  /** @param {Bar[]} bars */
  constructor(bars) {
    const {lanes, span, shortened} = layOut(bars);
    this.bars = bars;
    this.lanes = lanes;
    this.span = this.to = span;
    this.shortened = shortened;
    this.laneHeight = Math.max(Math.min(420 / lanes, 28), 2);
    this.laneName = bars.every(bar => bar.outcome.job) ? 'job' : 'lane';
    // Failures are drawn last and never thinner than 3 pixels, so that they show among thousands.
    this.layered = [...statuses].reverse().flatMap(status => bars.filter(bar => bar.outcome.status === status));
    this.canvas.style.height = `${lanes * this.laneHeight + this.axis}px`;
  }

  get perMs() { return (this.canvas.clientWidth - this.left) / (this.to - this.from); }

  /** @param {number} x */
  timeAt(x) { return Math.min(this.from + (Math.max(x, this.left) - this.left) / this.perMs, this.to); }

  /** @param {number} time */
  xOf(time) { return this.left + (time - this.from) * this.perMs; }

  /** @type {(from: number, to: number) => void} */
  zoom = (from, to) => {
    const length = Math.min(to - from, this.span);
    if (length > 0.1 || length === this.span) {
      this.from = Math.max(Math.min(from, this.span - length), 0);
      this.to = this.from + length;
    }
    this.draw();
  };

  /** @param {{offsetX: number, offsetY: number}} point */
  barAt({offsetX, offsetY}) {
    const [time, reach] = [this.timeAt(offsetX), 3 / this.perMs];
    const near = this.bars.filter(bar => bar.lane === Math.floor(offsetY / this.laneHeight) &&
        bar.start - reach <= time && time <= bar.start + bar.length + reach);
    return near.find(bar => isBad(bar.outcome) && bar.length < reach) ??
        near.findLast(bar => bar.start <= time) ?? near.at(0);
  }

  /** @param {[number, number]} [dragged] From one x to another. */
  draw(dragged) {
    const {canvas, from, to, left, laneHeight, perMs} = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    const style = getComputedStyle(canvas);
    /** @type {Record<string, string>} */
    const colours = {};
    /** @param {string} name */
    const ink = name => pen.fillStyle = colours[name] ??= style.getPropertyValue(`--${name}`);
    byId('timeline-all').hidden = to - from >= this.span;
    if (width <= left) return;
    Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, {font: `11px ${style.fontFamily}`, textBaseline: 'middle'});
    const decade = 10 ** Math.floor(Math.log10(90 / perMs));
    const step = decade * ([1, 2, 5].find(factor => decade * factor * perMs >= 90) ?? 10);
    for (let tick = Math.ceil(from / step); tick * step <= to; ++tick) {
      const [time, x] = [tick * step, Math.round(this.xOf(tick * step))];
      ink('line');
      pen.fillRect(x, 0, 1, height - 4);
      ink('faint');
      const label = to < 1000 ? `${+time.toFixed(2)} ms` : `${+(time / 1000).toFixed(5)} s`;
      if (x + pen.measureText(label).width + 4 < width) pen.fillText(label, x + 4, height - 9);
    }
    for (let lane = 0; lane < this.lanes; lane += Math.ceil(14 / laneHeight)) {
      pen.fillText(`${this.laneName} ${lane + 1}`, 0, (lane + 0.5) * laneHeight);
    }
    /** @type {(bar: Bar, colour: string) => void} */
    const drawBar = (bar, colour) => {
      if (bar.start > to || bar.start + bar.length < from) return;
      const thinnest = ['failed', 'flaky', 'accent'].includes(colour) ? 3 : 0.75;
      const x = left + Math.max(bar.start - from, 0) * perMs;
      const wide = left + (Math.min(bar.start + bar.length, to) - from) * perMs - x;
      ink(colour);
      pen.fillRect(Math.min(x, width - thinnest), (bar.lane + 0.1) * laneHeight,
                   Math.max(wide - 1, thinnest), laneHeight * 0.8);
      if (laneHeight < 16 || wide < 40 || pen.measureText(bar.outcome.name).width > wide - 10) return;
      ink('card');
      pen.fillText(bar.outcome.name, x + 5, (bar.lane + 0.5) * laneHeight);
    };
    for (const bar of this.layered) drawBar(bar, bar.outcome.status);
    if (this.current) drawBar(this.current, 'accent');
    if (!dragged) return;
    pen.globalAlpha = 0.25;
    ink('accent');
    pen.fillRect(dragged[0], 0, dragged[1] - dragged[0], height - this.axis);
  }
}
