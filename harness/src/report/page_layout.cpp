// The HTML report's empty frame, and its looks in light and dark.
#include "page.hpp"

namespace assay::detail {

std::string_view page_body() {
  return R"html(
<header>
  <div class="verdict"><h1 id="verdict"></h1><p id="facts"></p></div>
  <div id="shares" class="shares" aria-hidden="true"></div>
</header>
<main>
  <section class="card" id="explorer">
    <div class="tools">
      <input id="search" type="search" placeholder="Search names, messages and output  ( / )"
             aria-label="Search" autocomplete="off" spellcheck="false">
      <div id="statuses" class="chips"></div>
      <select id="module" aria-label="Module"><option value="">All modules</option></select>
      <select id="order" aria-label="Order">
        <option value="status">Failures first</option>
        <option value="time">Slowest first</option>
        <option value="name">By name</option>
      </select>
    </div>
    <div class="panes">
      <div class="listing">
        <div id="list" tabindex="0" role="listbox" aria-label="Tests"><div id="rows"></div></div>
        <p id="shown" aria-live="polite"></p>
      </div>
      <article id="detail"></article>
    </div>
  </section>
  <section class="card padded" id="timeline-card">
    <h2>Timeline <small id="timeline-hint"></small>
      <small><button id="timeline-all" class="more">Show all</button></small></h2>
    <canvas id="timeline" role="img" aria-label="When each test ran, by job"></canvas>
  </section>
  <div class="columns">
    <section class="card padded"><h2>Slowest tests</h2><div id="slowest"></div></section>
    <section class="card padded"><h2>Time by module</h2><div id="modules"></div></section>
  </div>
  <section class="card padded" id="labels-card">
    <h2>Property labels <small>share of generated cases</small></h2>
    <div id="labels" class="columns"></div>
  </section>
</main>
<div id="tip" hidden></div>)html";
}

std::string_view page_style() {
  return R"css(
:root {
  color-scheme: light dark;
  --page: #f4f5f7; --card: #fff; --well: #f6f7f9; --line: #dfe2e8; --text: #1b1f27;
  --faint: #5f6878; --accent: #3558d6; --chosen: #e9eefc;
  --passed: #1a8450; --failed: #d1293d; --skipped: #7b8494; --disabled: #9aa2af;
  --flaky: #b06c00; --stale: #8a45c9;
  --removed: #ffe9eb; --removed-word: #ffb9c0; --added: #e2f7e9; --added-word: #a0e4b7;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1218; --card: #171b23; --well: #11151c; --line: #2a303c; --text: #e4e8ef;
    --faint: #98a2b3; --accent: #86a2ff; --chosen: #222b45;
    --passed: #3fbf7f; --failed: #ff6675; --skipped: #8f99aa; --disabled: #687283;
    --flaky: #e9ab3c; --stale: #bd8cf0;
    --removed: #3a1c22; --removed-word: #7d2b37; --added: #142f22; --added-word: #1f6640;
  }
}
.passed { --tone: var(--passed) } .failed { --tone: var(--failed) } .flaky { --tone: var(--flaky) }
.skipped { --tone: var(--skipped) } .stale { --tone: var(--stale) }
.disabled { --tone: var(--disabled) }
* { box-sizing: border-box }
[hidden] { display: none !important }
body { margin: 0 auto; max-width: 1480px; padding: 24px; background: var(--page); color: var(--text);
       font: 14px/1.45 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif }
h1, h2, h3, h4, p, pre { margin: 0 }
h1 { font-size: 26px; letter-spacing: -.01em; color: var(--tone) }
h2 { font-size: 15px; margin-bottom: 10px }
small, #facts, #shown, .faint { color: var(--faint); font-weight: 400 }
h2 small { margin-left: 8px; font-size: 12px }
button, input, select { font: inherit; color: inherit }
button { cursor: pointer; background: none; border: 0; padding: 0; text-align: left }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px }
.verdict { display: flex; flex-wrap: wrap; gap: 2px 16px; align-items: baseline }
.shares { display: flex; gap: 2px; height: 8px; margin: 12px 0 18px }
.shares div { min-width: 8px; border-radius: 4px; background: var(--tone) }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; overflow: hidden }
.padded { padding: 14px 16px }
.columns { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(380px, 100%), 1fr)) }

.tools { display: flex; flex-wrap: wrap; gap: 8px; padding: 10px; border-bottom: 1px solid var(--line) }
.tools input, .tools select, .chips button { height: 32px; padding: 0 10px; max-width: 100%;
  border: 1px solid var(--line); border-radius: 7px; background: var(--card) }
.tools input { flex: 1 1 260px; background: var(--well) }
.tools select { max-width: 200px }
.chips { display: flex; flex-wrap: wrap; gap: 6px }
.chips button { display: flex; gap: 6px; align-items: center }
.chips button[aria-pressed=true] { border-color: var(--tone); box-shadow: inset 0 0 0 1px var(--tone) }
.mark { flex: none; width: 14px; color: var(--tone); font-weight: 700; text-align: center }

.panes { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); height: clamp(380px, 62vh, 760px) }
.listing { display: flex; flex-direction: column; min-height: 0; border-right: 1px solid var(--line) }
#list { flex: 1; overflow-y: auto }
#rows { position: relative }
#shown { padding: 5px 12px; font-size: 12px; border-top: 1px solid var(--line) }
.row { position: absolute; inset-inline: 0; height: 30px; padding: 0 12px; display: flex; gap: 8px;
       align-items: center; cursor: pointer }
.row:hover, button.meter:hover { background: var(--well) }
.row[aria-selected=true] { background: var(--chosen); box-shadow: inset 3px 0 var(--accent) }
.name { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: pre }
.figure { color: var(--faint); font-size: 12px; font-variant-numeric: tabular-nums;
          white-space: nowrap; text-align: right }

#detail { overflow: auto; padding: 16px 18px }
.stack > * + *, #detail > * + * { margin-top: 10px }
#detail h3 { font-size: 17px; overflow-wrap: anywhere }
#detail h4 { margin-top: 16px; font-size: 11px; letter-spacing: .06em; text-transform: uppercase;
             color: var(--faint) }
#detail h4 button { float: right; color: var(--accent); font-size: 12px }
#detail h4 + * { margin-top: 4px }
#detail p { overflow-wrap: anywhere }
.badge { margin-right: 8px; padding: 1px 8px; border: 1px solid; border-radius: 99px; color: var(--tone);
         font-size: 12px; font-weight: 600; vertical-align: 2px }
pre { padding: 8px 10px; max-height: 440px; overflow: auto; border: 1px solid var(--line);
      border-radius: 7px; background: var(--well); font: 12.5px/1.5 var(--mono);
      white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4 }
.failure { padding-left: 12px; border-left: 3px solid var(--failed) }
.failure > * + * { margin-top: 6px }
.place { font: 12px var(--mono); color: var(--faint) }
.diff { padding: 6px 0 }
.diff div { padding: 0 10px }
.diff .heading { color: var(--accent) }
.diff .removed { background: var(--removed) } .diff .added { background: var(--added) }
.removed-word { background: var(--removed-word); border-radius: 2px }
.added-word { background: var(--added-word); border-radius: 2px }
summary { display: flex; gap: 8px; padding: 3px 0; cursor: pointer }
details > .stack { margin: 4px 0 10px 6px; padding-left: 16px; border-left: 1px solid var(--line) }
.more { color: var(--accent) }

.meter { display: grid; grid-template-columns: minmax(0, 5fr) minmax(0, 4fr) 64px; gap: 10px;
         align-items: center; width: 100%; padding: 3px 4px; border-radius: 5px }
.track { height: 8px; border-radius: 4px; background: var(--well) }
.track div { height: 100%; min-width: 2px; border-radius: 4px; background: var(--tone, var(--accent)) }
#labels { grid-template-columns: repeat(auto-fill, minmax(min(380px, 100%), 1fr)) }
.property { font-weight: 600; padding: 0 4px; overflow-wrap: anywhere }
canvas { display: block; width: 100%; cursor: crosshair }
#tip { position: fixed; z-index: 1; max-width: 420px; padding: 4px 8px; border-radius: 6px;
       background: var(--text); color: var(--card); font-size: 12px; pointer-events: none }
@media (max-width: 820px) {
  body { padding: 12px }
  .panes { display: block; height: auto }
  .listing { height: 260px; border-right: 0; border-bottom: 1px solid var(--line) }
}
)css";
}

}  // namespace assay::detail
