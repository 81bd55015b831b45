// No hand is shown by accident.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SCREENS, count, textOf, visit } from '../harness/browser.js';
import { withAssets } from '../harness/assets.js';
import { dataOf, goTo, open, pick, read, walk } from './pages.js';

const openHands = (page) =>
  page.$$eval('.hand:not(.backs)', (hands) => hands.map((hand) => Number(hand.parentNode.dataset.seat)));
const sign = ({ farge, verdi }) => '♠♥♦♣'['SHRK'.indexOf(farge)] + (['J', 'Q', 'K', 'A'][verdi - 11] ?? verdi);

/** For each step of `bots.html`, every seat's view after it, as the engine gives them. */
const views = () =>
  read('bots.views')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line).visninger);

test('a damaged link shows no hand, and says so until a seat is picked', () =>
  open('bots#step=9', async (page) => {
    assert.deepEqual(await openHands(page), [0, 1, 2, 3]);
    const seats = [
      'seat=3.',
      'seat=4',
      'seat=Per',
      'seat=',
      'seat=-1',
      'sea',
      'Seat=1',
      'amp;seat=1',
      'seat=1&seat=2',
      '',
    ];
    for (const seat of seats) {
      await goTo(page, `step=9&${seat}`);
      assert.deepEqual(await openHands(page), [], seat);
      assert.match(await textOf(page, '#alerts'), /no hand is shown/);
      await goTo(page, 'step=9');
      assert.equal(await textOf(page, '#alerts'), '');
    }
    await goTo(page, 'step=9&seat=3.');
    await page.keyboard.press('ArrowRight');
    assert.deepEqual(await openHands(page), []);
    await pick(page, 'viewer', 3);
    assert.equal(await textOf(page, '#alerts'), '');

    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowDown');
    assert.deepEqual([await textOf(page, '#moment'), await openHands(page)], ['Step 11', [1]]);
  }));

test('one seat sees its own cards, and nothing that was hidden from it', () =>
  open('bots', async (page) => {
    const [after, { frames }] = [views(), dataOf('bots')];
    for (const viewer of [0, 1, 2, 3]) {
      await goTo(page, `seat=${viewer}&entry=0`);
      assert.doesNotMatch(await textOf(page, '#summary'), /would have|best defence|no way/);
      const seen = await walk(
        page,
        () => ({
          cards: [...document.querySelectorAll('#table [data-card]')].map((card) => card.dataset.card),
          text: document.querySelector('#play').textContent,
        }),
        62,
      );
      seen.forEach(({ cards, text }, index) => {
        const { step, move } = frames[index];
        if (step === undefined) return;
        const view = after[step][viewer];
        const played = [...view.bord, ...(view.forrigeStikk?.kort ?? [])].map(({ kort }) => kort);
        const known = [...view.dinHånd, ...view.dittVrak, ...played, ...(view.etterlyst ? [view.etterlyst] : [])].map(
          sign,
        );
        assert.deepEqual(
          cards.filter((card) => !known.includes(card)),
          [],
        );
        assert.ok(view.dinHånd.every((card) => cards.includes(sign(card))));
        assert.doesNotMatch(text, /Hindsight|the contract|a chance|−\d trick/);
        if (!view.etterlyst || !view.dinHånd.map(sign).includes(sign(view.etterlyst)))
          assert.doesNotMatch(text, /secret partner/);
        assert.equal(/REGLER/.test(text), move?.seat === viewer);
        assert.equal(/bot’s reasons/.test(text), move?.seat === viewer);
      });
    }
  }));

test('a file for one seat opens as that seat, and offers no other', () =>
  open('own#step=9', async (page) => {
    assert.deepEqual(await openHands(page), [1]);
    await page.click('#viewer');
    assert.equal(await textOf(page, '#viewer + .choices'), 'As seen by OlaNo hands');
    await goTo(page, 'seat=2&step=9');
    assert.deepEqual(await openHands(page), []);
  }));

test('as modules under a strict policy, the viewer and the table work from the engine’s own views', () =>
  withAssets((address) =>
    visit(address, SCREENS.phone, async (page) => {
      const after = views();
      const unpacked = await page.evaluate(
        async (text) => {
          const [{ show }, { unpack }] = await Promise.all([import('/report/viewer.js'), import('/report/frames.js')]);
          const root = document.body.appendChild(document.createElement('div'));
          window.remove = show(root, JSON.parse(text));
          return JSON.stringify(
            unpack(JSON.parse(text))
              .filter((frame) => 'step' in frame)
              .map(({ view }) => view),
          );
        },
        JSON.stringify(dataOf('bots')),
      );
      assert.equal(await count(page, '#rounds tbody'), 2);
      const spectators = { deg: null, dinHånd: [], dittVrak: [], historikk: null, lovligeKort: null };
      assert.deepEqual(
        JSON.parse(unpacked).map((view) => ({ ...view, ...spectators })),
        after.map(([view]) => ({ ...view, ...spectators })),
      );

      const view = after.map((each) => each[2]).find(({ bord, stikkSpilt }) => bord.length === 2 && stikkSpilt === 1);
      await page.evaluate(async (given) => {
        const [{ drawTable }, { WORDS }] = await Promise.all([import('/shared/table.js'), import('/shared/words.js')]);
        window.remove();
        document.body.append(drawTable(given, WORDS.no, { names: ['Åse', 'Ola', 'Kari', 'Per'] }));
      }, view);
      assert.deepEqual([await openHands(page), await textOf(page, '.seat.place-0 .name')], [[2], 'Kari']);
      assert.deepEqual(
        [await count(page, '.place-0 .hand .card'), await count(page, '.centre .card')],
        [view.dinHånd.length, 2],
      );
      assert.equal(await count(page, `.acting[data-seat="${view.iTur}"]`), 1);
    }),
  ));
