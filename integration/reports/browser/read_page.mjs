// node read_page.mjs STEPS PAGE: uses a page as a reader would, with real keys, clicks and touches.
// page_test.cpp makes the pages.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {pathToFileURL} from 'node:url';

import {openPage, startChromium, startFirefox, textOf} from './browsers.mjs';

/** @typedef {import('puppeteer-core').Browser} Browser */
/** @typedef {import('puppeteer-core').Page} Page */

const [steps, file] = process.argv.slice(2);
const address = pathToFileURL(file).href;

/** @param {Page} page */
const chosenName = page => page.$eval('#detail h3', title => title.lastChild?.textContent);

/** @type {(page: Page, query: string) => Promise<void>} */
async function search(page, query) {
  await page.click('#search', {count: 3});
  await page.keyboard.press('Backspace');
  await page.keyboard.sendCharacter(query);
}

/**
 * Where a time of the run, as a share of it, is on the first lane.
 * @type {(page: Page, share: number) => Promise<[number, number]>}
 */
const onTimeline = (page, share) => page.$eval('canvas', (canvas, at) => {
  canvas.scrollIntoView({block: 'center'});
  const box = canvas.getBoundingClientRect();
  return /** @type {[number, number]} */ ([box.left + 48 + at * (box.width - 48), box.top + 14]);
}, share);

/** @param {Browser} browser */
async function followLinks(browser) {
  const page = await openPage(browser, address);
  await page.$eval('#list', list => list.scrollTo(0, list.scrollHeight));
  await page.locator('.row[title^="Odd é"]').click();
  await page.select('#module', 'second');
  await page.goBack();
  assert.equal(await page.$eval('select#module', menu => menu.value), '');
  assert.equal(await chosenName(page), 'Odd é #&%=');
  await page.reload();
  assert.equal(await chosenName(page), 'Odd é #&%=');
  assert.equal(await chosenName(await openPage(browser, page.url())), 'Odd é #&%=');
  await page.bringToFront();
  await page.goForward();
  await page.goto('about:blank');
  await page.goBack();
  assert.equal(await page.$eval('select#module', menu => menu.value), 'second');
  assert.equal(await textOf(page, '.row .name'), 'Retried');
  await page.goto(`${address}#test=Gone`);
  assert.match(await textOf(page, '#detail'), /no test Gone/);
}

/** @param {Browser} browser */
async function readAndSearch(browser) {
  const page = await openPage(browser, address);
  assert.equal(await textOf(page, '#slowest .meter:first-child'), 'Retried\n400 ms');
  assert.match(await textOf(page, '#modules'), /second\n400 ms/);
  for (const query of ['in_the_diff', 'in_the_stack', 'long_test.cpp']) {
    await search(page, query);
    assert.equal(await textOf(page, '.row .name'), 'Long', query);
  }
  assert.match(await textOf(page, '#detail'), /three {3}spaces[^]* first: 42\nsecond: 41/);
  await search(page, 'Odd');
  assert.match(await textOf(page, '#detail'), /one line\nanother/);
  await search(page, 'filler1');
  assert.equal(await chosenName(page), 'Filler1');

  await search(page, 'Table[b]');
  assert.equal(await textOf(page, 'details[open] summary .name'), 'Table[b]');
  await search(page, '');
  await page.mouse.click(...await onTimeline(page, 0.25));
  assert.equal(await textOf(page, 'details[open] summary .name'), 'Table[b]');
  assert.ok(await page.$$eval('summary .name', all => all.every(name => name.scrollWidth <= name.clientWidth)));

  await page.focus('#list');
  await page.keyboard.press('End');
  assert.equal(await chosenName(page), 'Odd é #&%=');
  await page.keyboard.press('Home');
  await page.keyboard.press('PageDown');
  assert.match(await textOf(page, '.row[aria-selected=true] .name'), /^Filler\d\d$/);
  await page.focus('canvas');
  for (const key of /** @type {const} */ (['Home', 'ArrowRight', 'ArrowRight', '+'])) await page.keyboard.press(key);
  assert.match(await textOf(page, '#tip'), /^Table\[b\]/);
  assert.ok(await page.$('#timeline-all:not([hidden])'));
  await page.keyboard.press('Enter');
  assert.equal(await textOf(page, '.focused .name'), 'Table[b]');
}

/** @param {Browser} browser */
async function touch(browser) {
  const page = await openPage(browser, address, {width: 390, height: 700, hasTouch: true, isMobile: true});
  await page.touchscreen.tap(...await onTimeline(page, 0.05));
  await page.evaluate(() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.equal(await chosenName(page), 'Long');
  const top = await page.$eval('#detail h3', title => title.getBoundingClientRect().top);
  assert.ok(top >= 0 && top < 100, `the title is at ${top}`);

  const [x, y] = await onTimeline(page, 0.1);
  await page.touchscreen.touchStart(x, y);
  for (const further of [30, 60, 90]) await page.touchscreen.touchMove(x + further, y);
  await page.touchscreen.touchEnd();
  await page.waitForSelector('#timeline-all:not([hidden])');
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
}

/** @param {Browser} browser */
async function copy(browser) {
  const server = createServer((request, response) => response.setHeader('Content-Type', 'text/html').end(
      request.url === '/frame' ? `<iframe width=1300 height=900 src="http://localhost:${port}/#test=Long"></iframe>`
                               : readFileSync(file))).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  const {port} = /** @type {import('node:net').AddressInfo} */ (server.address());
  const places = [[`${address}#test=Long`, 'Copy link'], [`http://plain.test:${port}/#test=Long`, 'Copy'],
                  [`http://127.0.0.1:${port}/frame`, 'Copy link']];
  for (const [place, label] of places) {
    const page = await openPage(browser, place);
    const frame = page.frames().at(-1) ?? page.mainFrame();
    const expected = label === 'Copy' ? 'assay run -R Long' : frame.url();
    await frame.locator(`#detail ${label === 'Copy' ? 'h4' : '.link'} button`).click();
    await frame.waitForSelector('button::-p-text(Copied)');
    await frame.focus('#search');
    await page.keyboard.press('v', {commands: ['Paste']});
    assert.equal(await frame.$eval('input#search', input => input.value), expected, place);
  }
}

/** @param {Browser} browser */
async function readSources(browser) {
  const page = await openPage(browser, address);
  await page.click('#files [title="src/shapes.cpp"]');
  assert.match(await textOf(page, '#source .missed'), /<\/script> circle/);
  await page.click('#source ::-p-text(// triangle)');
  await page.reload();
  assert.match(await textOf(page, '#who'), /^2 tests ran line 7\n+✓\nGood.Triangle\n✓\nGood.Both$/);
  await page.click('#who button:last-child');
  assert.equal(await chosenName(page), 'Good.Both');
}

/** @param {Browser} browser */
async function load(browser) {
  const page = await openPage(browser, `${address}#test=Table&part=Table[b]`);
  assert.equal(await textOf(page, 'h1, .focused .name'), '3 tests failed|Table[b]');
  await page.mouse.click(...await onTimeline(page, 0.05));
  assert.equal(await chosenName(page), 'Long');
}

const all = new Map([['chromium', [followLinks, readAndSearch, touch, copy]], ['sources', [readSources]],
                     ['firefox', [load]]]).get(steps);
assert.ok(all, `there are no steps ${steps}`);
const browser = await (steps === 'firefox' ? startFirefox() : startChromium());
try {
  for (const step of all) await step(browser);
} finally {
  await browser.close();
}
