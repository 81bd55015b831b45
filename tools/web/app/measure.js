// The table's first load, the time from a tap to her own card moving, and the time from a tap to the card on the other phones, with 50 tables playing.
// `COMMAND=target/release/amerikaner-replay node tools/web/app/measure.js`
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { inClub, playOn, sees } from './club.js';

const TABLES = 50;
const SECONDS = 90;
/** People are slower, so this is a busier room than any real one. */
const THINK_MS = 700;
const NAMES = ['A', 'B', 'C', 'D'];

function firstChoice({ now: { lovlige: legal, visning: view }, help }) {
  const { spiller } = legal;
  if (legal.fase === 'BUDRUNDE') return { type: 'BUD', spiller, bud: legal.bud[Number(!view.budrunde.høyeste)] };
  if (legal.fase === 'VRAK') return { type: 'VRAK', spiller, kort: legal.hånd.slice(0, legal.antall) };
  if (legal.fase === 'VELG')
    return { type: 'VELG', spiller, trumf: help.callable[0].farge, etterlyst: help.callable[0] };
  return legal.fase === 'SPILL'
    ? { type: 'SPILL', spiller, kort: legal.kort[0] }
    : (spiller ?? (view.deg === 0 && { type: 'NESTE' }));
}

/** A phone at another table. It makes the requests that a page does. */
async function sit(club, game, token, end) {
  for (let query = ''; Date.now() < end;) {
    const scene = await club.ask(`games/${game}/scene${query}`, undefined, token);
    const [{ revision }, handling] = [scene.now, scene.now.lovlige && firstChoice(scene)];
    query = `?since=${revision}`;
    if (handling)
      await pause(Math.random() * 2 * THINK_MS).then(() =>
        club.ask(`games/${game}/actions`, { handling, revision, commandId: `m${revision}` }, token),
      );
  }
}

function playAndWatch(thinkMs) {
  const [taps, arrivals] = [(window.taps = {}), (window.arrivals = {})];
  new MutationObserver(() => {
    const card = document.querySelector('.centre .card:last-child')?.dataset.card;
    if (card && card !== window.last) requestAnimationFrame(() => (arrivals[card] ??= []).push(Date.now()));
    window.last = card;
  }).observe(document.querySelector('.cloth'), { childList: true, subtree: true });
  setInterval(() => {
    const [confirm, picked] = ['[data-key=confirm]', '.own-hand [aria-pressed=true]'].map((selector) =>
      document.querySelector(selector),
    );
    const offered = [...document.querySelectorAll('main .offered:not([aria-pressed=true])')];
    if (confirm?.textContent.startsWith('Play')) (taps[picked.dataset.key] ??= []).push(Date.now());
    const bid =
      !/\d/.test([...document.querySelectorAll('.felt .token')].map(({ textContent }) => textContent).join()) &&
      offered.find(({ dataset }) => /bid \d/.test(dataset.key));
    (confirm ?? (bid || offered[0]))?.dispatchEvent(new MouseEvent('click'));
  }, thinkMs / 2);
}

test('her own card, on a processor that is slowed four times', () =>
  inClub(async (club) => {
    const bot = { bot: 'greedy' };
    const { tokens } = await club.ask('games', {
      id: 'g',
      spillere: ['A', bot, bot, bot],
      regler: { antallRunder: 100 },
    });
    const [page, delays] = [await club.device({ game: 'g', token: tokens[0] }), []];
    await page.evaluate(() => localStorage.setItem('amerikaner one tap', 'true'));
    await page.emulateCPUThrottling(4);
    // The browser's own time from an event until the next frame is on the screen. It tells of none under 16 ms.
    await page.evaluate(() =>
      new PerformanceObserver((list) => {
        window.took = list.getEntriesByName('click')[0]?.duration ?? window.took;
      }).observe({ type: 'event', durationThreshold: 16 }),
    );
    while (delays.length < 40) {
      await playOn(page, '.controls:not(:has([role=group])) .prompt.own:not(:has(div > small))');
      await sees(page, '.prompt.own', 'tap a card');
      await page.evaluate(() => {
        clearInterval(window.player);
        window.took = 16;
      });
      await pause(1200);
      await page.click('.own-hand .offered');
      await pause(600);
      delays.push(await page.evaluate(() => window.took));
    }
    delays.sort((a, b) => a - b);
    console.log(`tap to her own card: median ${delays[20].toFixed(0)} ms, p95 ${delays[37].toFixed(0)} ms`);
  }));

test('figures', () =>
  inClub(async (club) => {
    const create = (id) => club.ask('games', { id, spillere: NAMES, regler: { antallRunder: 100 } });
    const pages = [];
    for (const token of (await create('watched')).tokens) pages.push(await club.device({ game: 'watched', token }));
    await sees(pages[0], '.own-hand .card');
    const bytes = await pages[0].evaluate(() =>
      performance.getEntries().reduce((sum, { transferSize = 0 }) => sum + transferSize, 0),
    );
    console.log(`first load: ${(bytes / 1000).toFixed(1)} KB`);

    const others = await Promise.all(Array.from({ length: TABLES - 1 }, (_, table) => create(`t${table}`)));
    await Promise.all(pages.map((page) => page.evaluate(playAndWatch, THINK_MS)));
    const end = Date.now() + SECONDS * 1000;
    await Promise.all(others.flatMap(({ id, tokens }) => tokens.map((token) => sit(club, id, token, end))));

    const logs = await Promise.all(
      pages.map((page) => page.evaluate(() => ({ taps: window.taps, arrivals: window.arrivals }))),
    );
    const delays = logs
      .flatMap(({ taps }, seat) =>
        Object.entries(taps).flatMap(([card, times]) =>
          times.flatMap((tapped) =>
            logs
              .filter((_, other) => other !== seat)
              .flatMap(({ arrivals }) => arrivals[card]?.find((time) => time >= tapped) - tapped || []),
          ),
        ),
      )
      .sort((a, b) => a - b);
    const at = (share) => delays[Math.floor(share * (delays.length - 1))];
    console.log(`tap to card, ${delays.length} samples: median ${at(0.5)} ms, p95 ${at(0.95)} ms, slowest ${at(1)} ms`);
  }));
