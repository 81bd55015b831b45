// The page in Chromium. `cargo test --test cli report -- --ignored` writes the pages and runs this.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const MARKUP = '</script><!--<script><img src=x onerror=alert(1)>@DATA@';

let browser;
before(async () => {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, 'put chromium on PATH, or name it in CHROMIUM');
  browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
});
after(() => browser?.close());

/** Opens a page offline on a small phone. It may log no error, and ask for nothing but itself. */
async function visit(name, hash, check) {
  const page = await browser.newPage({ viewport: { width: 340, height: 700 }, offline: true, hasTouch: true });
  const address = pathToFileURL(join(process.env.REPORT_PAGES, `${name}.html`)).href;
  const trouble = [];
  page.on('console', (message) => trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('dialog', (dialog) => { trouble.push('a dialog'); dialog.dismiss(); });
  page.on('request', (request) => request.url().startsWith(address) || trouble.push(request.url()));
  await page.goto(address + hash);
  await check(page, JSON.parse(await page.textContent('#data')));
  assert.deepEqual(trouble, []);
  await page.close();
}

const place = (page) => page.textContent('#caption a');

/** What the page shows at each frame, from the first on. */
function walk(page) {
  return page.evaluate(() => {
    const slider = document.getElementById('slider');
    return Array.from({ length: Number(slider.max) + 1 }, (_, index) => {
      slider.value = index;
      slider.dispatchEvent(new Event('input'));
      return {
        cards: [...document.querySelectorAll('[data-card]')].map((card) => card.dataset.card),
        text: document.querySelector('main').textContent,
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
      };
    });
  });
}

test('markup in names, ids and rulings stays text', () => visit('markup', '#entry=3', async (page) => {
  assert.equal(await page.textContent('h1'), MARKUP);
  assert.equal(await page.textContent('[data-seat="0"] .name'), MARKUP);
  assert.equal(await page.textContent('.told'), `Ruling by ${MARKUP}: seat 2 -5 points (${MARKUP}).`);
  assert.equal(await page.locator('#notices li').count(), 3);
  assert.equal(await page.locator('img').count(), 0);
}));

test('keys, buttons and swipes step, and the address follows', () => visit('bots', '#step=7', async (page) => {
  assert.equal(await place(page), 'Step 7');
  for (const [key, expected] of [['ArrowRight', 'Step 8'], ['ArrowLeft', 'Step 7'], ['Home', 'Entry 0'], ['ArrowLeft', 'Entry 0']]) {
    await page.keyboard.press(key);
    assert.equal(await place(page), expected);
  }
  await page.tap('#next');
  await page.dispatchEvent('#table', 'pointerdown', { clientX: 250, clientY: 300 });
  await page.dispatchEvent('#table', 'pointerup', { clientX: 100, clientY: 310 });
  assert.equal(await place(page), 'Step 1');
  await page.waitForURL(/#step=1$/);
  await page.keyboard.press('Shift+ArrowRight');
  assert.match(await page.textContent('.place'), /^Round 2/);
}));

test('a link to no step says so', () => visit('bots', '#step=99999&seat=9', async (page) => {
  assert.match(await page.textContent('#alerts'), /does not have/);
}));

test('the list of costly cards jumps to them', () => visit('bots', '', async (page) => {
  const card = await page.getAttribute('#costly a .card', 'data-card');
  await page.click('#costly a');
  assert.equal(await page.getAttribute('.centre .costly', 'data-card'), card);
  assert.match(await page.textContent('#caption .badge'), /^Hindsight/);
}));

test('one seat sees nothing that was hidden from it', async () => {
  for (const viewer of [0, 1, 2, 3]) {
    await visit('bots', `#seat=${viewer}`, async (page, { frames }) => {
      (await walk(page)).forEach(({ cards, text }, index) => {
        const { table, move } = frames[index];
        const others = table.seats.filter((_, seat) => seat !== viewer).map(({ hand }) => hand);
        const hidden = [...others, table.discarder === viewer ? '' : table.faceDown].join(' ').split(' ');
        // A bot's candidates for the call name cards without saying who holds them.
        const isOwnCall = move?.seat === viewer && table.called === move.made && table.trick.length === 0;
        if (!isOwnCall) assert.deepEqual(cards.filter((card) => hidden.includes(card) && card !== table.called), []);
        assert.ok(table.seats[viewer].hand.split(' ').every((card) => !card || cards.includes(card)));
        assert.doesNotMatch(text, /Hindsight/);
        if (table.secretPartner !== viewer) assert.doesNotMatch(text, /secret partner/);
        assert.equal(/REGLER/.test(text), move?.seat === viewer);
        assert.equal(/bot’s reasons/.test(text), move?.seat === viewer);
      });
    });
  }
});

test('an illegal move has its reason in both languages, but not for another seat', () => visit('illegal', '#step=9', async (page) => {
  assert.match(await page.textContent('#caption'), /♥A is not in the player's hand \(REGLER.md § 7\)/);
  await page.click('#language');
  assert.equal(await page.getAttribute('html', 'lang'), 'no');
  assert.match(await page.textContent('#caption'), /Steg 9.*har ikke ♥A/);
  await page.selectOption('#viewer', '0');
  assert.doesNotMatch(await page.textContent('main'), /har ikke ♥A|card-not-in-hand/);
}));

test('--lang picks the first language', () => visit('3', '#step=0', async (page) => {
  assert.equal(await place(page), 'Steg 0');
}));

for (const name of ['3', 'bots', '5', '6', 'markup', 'illegal']) {
  test(`${name}.html never scrolls sideways on a phone`, () => visit(name, '', async (page) => {
    assert.deepEqual(new Set((await walk(page)).map(({ overflow }) => overflow)), new Set([0]));
  }));
}
