// Steering the timeline by mouse, touch and keys.

/** @type {(bar: Bar | undefined, x?: number, y?: number) => void} */
function showTip(bar, x = 0, y = 0) {
  const tip = byId('tip');
  tip.hidden = !bar;
  if (!bar) return;
  tip.textContent = `${bar.outcome.name}  ·  ${bar.outcome.status}  ·  ${duration(bar.length)}`;
  tip.style.left = `${Math.max(Math.min(x + 12, innerWidth - tip.offsetWidth - 24), 0)}px`;
  tip.style.top = `${y + 16}px`;
}

/** @param {Bar | undefined} bar */
function openBar(bar) {
  showTip(undefined);
  if (bar) reveal(bar.test, bar.outcome === bar.test ? undefined : bar.outcome);
}

/** @param {Timeline} timeline */
function steerByPointer(timeline) {
  const canvas = timeline.canvas;
  /** @type {number | null} */
  let pressedAt = null;
  const letGo = () => {
    pressedAt = null;
    timeline.draw();
  };
  canvas.onpointerdown = event => {
    pressedAt = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    showTip(pressedAt === null ? timeline.barAt(event) : undefined, event.clientX, event.clientY);
    if (pressedAt !== null) timeline.draw([pressedAt, event.offsetX]);
  };
  canvas.onpointerup = event => {
    if (pressedAt === null) return;
    const [first, last] = [Math.min(pressedAt, event.offsetX), Math.max(pressedAt, event.offsetX)];
    letGo();
    if (last - first < (event.pointerType === 'touch' ? 12 : 5)) openBar(timeline.barAt(event));
    else timeline.zoom(timeline.timeAt(first), timeline.timeAt(last));
  };
  // The click that follows a tap would hit whatever has been scrolled under the finger.
  canvas.addEventListener('touchend', event => event.cancelable && event.preventDefault());
  canvas.onpointercancel = canvas.oncontextmenu = letGo;
  canvas.onpointerleave = () => showTip(undefined);
}

/** @param {Timeline} timeline */
function steerByKeys(timeline) {
  const {canvas, bars} = timeline;
  canvas.onkeydown = event => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const at = timeline.current ? bars.indexOf(timeline.current) : -1;
    const index = {ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: bars.length}[event.key];
    const factor = {'+': 0.5, '=': 0.5, '-': 2, 'Escape': Infinity}[event.key];
    if (index === undefined && !factor && event.key !== 'Enter') return;
    event.preventDefault();
    const bar = timeline.current = bars[Math.max(Math.min(index ?? at, bars.length - 1), 0)];
    if (event.key === 'Enter') {
      byId('list').focus({preventScroll: true});
      openBar(bar);
      return;
    }
    const half = Math.min((timeline.to - timeline.from) * (factor ?? 1), timeline.span) / 2;
    const middle = bar.start + bar.length / 2;
    timeline.zoom(middle - half, middle + half);
    const box = canvas.getBoundingClientRect();
    showTip(bar, box.left + timeline.xOf(middle), box.top + (bar.lane + 0.5) * timeline.laneHeight);
  };
  canvas.onblur = () => {
    showTip(undefined);
    timeline.draw();
  };
}

function showTimeline() {
  const bars = collectBars();
  byId('timeline-card').hidden = !bars.length;
  if (!bars.length) return;
  const timeline = new Timeline(bars);
  show('timeline-hint', 'choose a test to see it, drag to zoom in',
       timeline.shortened && '; pauses of over 5 s are left out');
  steerByPointer(timeline);
  steerByKeys(timeline);
  byId('timeline-all').onclick = () => timeline.zoom(0, timeline.span);
  addEventListener('resize', () => timeline.draw());
  matchMedia('(prefers-color-scheme: dark)').onchange = () => timeline.draw();
  timeline.draw();
}
