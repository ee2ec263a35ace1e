// Real browsers for the tests of the HTML page. They reach nothing but this machine's loopback address.
import {existsSync} from 'node:fs';
import {delimiter, join} from 'node:path';
import puppeteer from 'puppeteer-core';

/** @param {string[]} names */
function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap(name => folders.map(folder => join(folder, name))).find(existsSync);
}

export function startChromium() {
  return puppeteer.launch({
    executablePath: onPath('chromium'),
    pipe: true,
    args: ['--disable-gpu', '--disable-quic', '--disable-component-update', '--no-proxy-server',
           '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
           // Its sandbox does not work for root.
           ...process.getuid?.() === 0 ? ['--no-sandbox'] : []],
  });
}

export function startFirefox() {
  return puppeteer.launch({
    browser: 'firefox',
    executablePath: onPath('firefox-esr', 'firefox'),
    extraPrefsFirefox: {'network.dns.disabled': true, 'network.proxy.type': 0},
  });
}

/**
 * An error in the page's script fails the test.
 * @param {import('puppeteer-core').Browser} browser
 * @param {string} address
 * @param {import('puppeteer-core').Viewport} viewport
 */
export async function openPage(browser, address, viewport = {width: 1400, height: 1000}) {
  const page = await browser.newPage();
  page.on('pageerror', problem => { throw problem; });
  await page.setViewport(viewport);
  await page.goto(address);
  return page;
}

/** @type {(page: import('puppeteer-core').Page | import('puppeteer-core').Frame, selector: string) => Promise<string>} */
export const textOf = (page, selector) =>
    page.$$eval(selector, all => all.map(one => /** @type {HTMLElement} */ (one).innerText).join('|'));
