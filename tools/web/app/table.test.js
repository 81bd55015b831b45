// Playing at a table.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SCREENS, count, textOf } from '../harness/browser.js';
import { inClub, inspect, keyed, playOn, press, saved, sees, submit } from './club.js';

const SEED = '5e'.repeat(32);
const bots = (number) => Array.from({ length: number }, (_, seat) => ({ name: `Bot ${'ABCDE'[seat]}`, bot: 'greedy' }));
const create = (club, spillere, regler, more = {}) =>
  club.ask('games', { id: 'g', frø: SEED, spillere, regler: { antallSpillere: spillere.length, ...regler }, ...more });
const revision = async (club) => (await club.ask('games/g')).revision;

test('a director starts a game in one tap, a stranger gets nowhere, and the page is no secure context', () =>
  inClub(async (club) => {
    const stranger = await club.device({ desk: 'friday' }, { lang: 'nb-NO' });
    await sees(stranger, 'main', 'Du trenger en lenke');
    await inspect(stranger, 'door');
    const page = await club.director('Liv');
    assert.deepEqual(await page.evaluate(() => [location.hash, isSecureContext]), ['', false]);
    await inspect(page, 'home');
    await page.click(keyed('quick'));
    await sees(page, '.own-hand');

    await press(page, '.logo');
    await press(page, keyed('#new=game'));
    await page.waitForSelector(keyed('kind2'));
    await page.select(keyed('kind2'), 'friend');
    await inspect(page, 'new-game');
    await submit(page, { name0: 'Åse', name2: '<i>Ola', clock: '30' });
    await sees(page, '.invitations b', '<i>Ola');
    await inspect(page, 'invite');
    await stranger.goto(await page.$eval('.invitations input', (input) => input.value));
    await sees(stranger, '.place-0 .name', '<i>Ola');
    await sees(stranger, '.countdown');
    assert.equal(await count(stranger, '#devices'), 0);
    await page.goto(stranger.url());
    await sees(page, '.own-hand');
    await stranger.reload();
    await sees(stranger, '#devices', 'Andre enheter som har åpnet lenken din: 1');
    await inspect(stranger, 'other-device');
  }));

test('a code lets one browser in, a director can be removed, and no browser keeps the operator’s token', () =>
  inClub(async (club) => {
    const desk = await club.director('Liv');
    await press(desk, keyed('#access=all'));
    await press(desk, keyed('invite-director'));
    const link = await (
      await desk.waitForSelector('dialog input')
    ).evaluate(({ value }) => new URL(value).hash.slice(1));
    const [phone, late] = [await club.device(link, { lang: 'nb' }), await club.device(link, { lang: 'nb' })];
    await sees(phone, keyed('name'));
    await inspect(phone, 'welcome');
    await submit(phone, { name: 'Ola' });
    await sees(phone, '.tiles');
    await submit(late, { name: 'Per' });
    await sees(late, 'dialog', 'lenken er brukt');

    await desk.reload();
    await sees(desk, '.list', 'invited by Liv');
    await inspect(desk, 'access');
    await press(desk, '[data-key^=revoke]');
    await submit(desk);
    await desk.waitForFunction(() => document.querySelectorAll('.list li').length === 1);
    await phone.reload();
    await sees(phone, 'main', 'Du trenger en lenke');

    await phone.evaluate((token) => localStorage.setItem('amerikaner operator', `"${token}"`), club.operator);
    await phone.reload();
    await submit(phone, { name: 'Kari' });
    await sees(phone, '.tiles');
    assert.ok(!(await phone.evaluate(() => JSON.stringify(localStorage))).includes(club.operator));
    // Firefox tells of the refused code as an error, although the page has dealt with it.
    club.trouble = club.trouble.filter((message) => message !== 'Error: forbidden');
  }));

test('a whole game is played by keyboard, and then reported and played again', () =>
  inClub(async (club) => {
    const { tokens } = await create(club, ['Åse', ...bots(3)], { antallRunder: 2 });
    const page = await club.device({ game: 'g', token: tokens[0] });
    const seen = new Set();
    for (let presses = 0; ; presses++) {
      assert.ok(presses < 300, `the keys lead nowhere after ${[...seen]}`);
      const state = await (
        await page.waitForFunction(
          () =>
            document.querySelector('[data-key=again]')
              ? 'over'
              : document.querySelector('.prompt.own p, [data-key=next]')?.textContent,
          { polling: 'mutation' },
        )
      ).jsonValue();
      if (!seen.has(state)) await inspect(page, `table-${state.replace(/\W+/g, '-')}`);
      seen.add(state);
      if (state === 'over') break;
      const [isOffered, key, isPicked, isReady, canBidHigh] = await page.evaluate(() => {
        const [focused, has] = [
          document.activeElement,
          (name) => Boolean(document.querySelector(`[data-key="${name}"]`)),
        ];
        return [
          focused.matches('.offered'),
          focused.dataset.key,
          focused.ariaPressed === 'true',
          has('confirm'),
          has('bid 11'),
        ];
      });
      if (key === 'confirm') {
        await page.keyboard.press('Enter');
      } else if (isReady && /discard|Call/.test(state)) {
        await page.keyboard.down('Shift');
        await page.keyboard.press('Tab');
        await page.keyboard.up('Shift');
      } else if (!isOffered) {
        await page.keyboard.press('Tab');
      } else {
        const goesOn = state.includes('discard')
          ? isPicked
          : canBidHigh && key !== 'bid 11' && !seen.has('Call a card');
        await page.keyboard.press(goesOn ? 'ArrowRight' : 'Enter');
      }
    }
    assert.ok(
      ['Choose 4 to discard', 'Call a card', 'Next round'].every((state) => seen.has(state)),
      [...seen].join(),
    );

    await press(page, keyed('score'));
    await inspect(page, 'score');
    await press(page, keyed('close'));
    await press(page, keyed('rules'));
    await inspect(page, 'rules');
    for (const key of ['checkpoint', 'log']) {
      const [name, bytes] = await saved(page, keyed(key));
      writeFileSync(join(club.folder, name), bytes);
    }
    assert.match(
      club.run('verify', 'g.jsonl', '--checkpoint', 'g-checkpoint.txt', '--key', 'club/club.key.pub', '--bots'),
      /✓ Nothing has been changed since the club sealed it/,
    );
    await page.keyboard.press('Escape');
    await Promise.all([page.waitForNavigation(), page.click(keyed('report'))]);
    await sees(page, '#rounds', 'Bid');
    await page.goBack();
    await press(page, keyed('again'));
    await sees(page, '.own-hand');
  }));

test('one tap plays no card, a refused card says why, and a move survives a kill and a reload', () =>
  inClub(async (club) => {
    const { tokens } = await create(club, ['Åse', ...bots(3)], {});
    const page = await club.device({ game: 'g', token: tokens[0] }, { lang: 'nb' });
    await playOn(page, '.own-hand .barred');
    await sees(page, '.own-hand .barred');
    const before = await revision(club);
    await page.click('.own-hand .barred');
    await sees(page, '#hint', 'REGLER.md §');
    await inspect(page, 'why-not');
    await page.click('.own-hand .offered', { count: 2 });
    await sees(page, keyed('confirm'), 'Legg');
    const [card, held] = [
      await page.$eval('.own-hand [aria-pressed=true]', ({ dataset }) => dataset.key),
      await count(page, '.own-hand .card'),
    ];
    assert.equal(await revision(club), before);

    await page.evaluate(() => clearInterval(window.player));
    await club.kill();
    await press(page, keyed('confirm'));
    await page.waitForSelector('.no-contact', { visible: true });
    await inspect(page, 'out-of-touch');
    const address = page.url();
    await page.goto('about:blank');
    await club.restart();
    await page.goto(address);
    await page.waitForFunction((left) => document.querySelectorAll('.own-hand .card').length === left, {}, held - 1);
    assert.equal(await count(page, `.own-hand ${keyed(card)}`), 0);
    await club.kill();
    await page.waitForSelector('.no-contact', { visible: true });
    await club.restart();
    await page.waitForSelector('.no-contact', { hidden: true });
  }));

test('three phones play at a table of six, and one who goes on wipes nobody else’s result', () =>
  inClub(async (club) => {
    const names = ['Ragnhild Margrethe', '<b>Ola</b>', 'Bjørn-Tore'];
    const { tokens, spectator } = await create(club, [...names, ...bots(3)], {});
    const pages = [];
    for (const seat of [0, 1, 2])
      pages.push(
        await club.device({ game: 'g', token: tokens[seat] }, { screen: seat ? SCREENS.phone : SCREENS.small }),
      );
    await Promise.all(pages.map((page) => playOn(page, '.centre .card + .card')));
    await sees(pages[0], '.centre .card + .card');
    await inspect(pages[0], 'six-small');
    await Promise.all(pages.map((page) => playOn(page, keyed('next'))));
    await Promise.all(pages.map((page) => sees(page, keyed('next'))));
    const result = await textOf(pages[1], '.result table');
    await press(pages[0], keyed('next'));
    await sees(pages[0], '.own-hand');
    await sees(pages[1], '.result', 'The next round has begun.');
    assert.equal(await textOf(pages[1], '.result table'), result);
    await press(pages[1], keyed('next'));
    await sees(pages[1], '.own-hand');
    await pages[2].goto(`${club.origin}/#game=g&token=${spectator}`);
    await sees(pages[2], '.place-0 .backs');
    assert.equal(await count(pages[2], '.card[data-card]'), 0);
  }));

test('a round on a score sheet is disputed, confirmed on another phone, and corrected', () =>
  inClub(async (club) => {
    const { tokens } = await club.ask('games', { id: 'g', spillere: ['Åse', 'Ola', 'Kari', 'Per'], paper: true });
    const [own, other] = [
      await club.device({ game: 'g', token: tokens[0] }, { lang: 'no' }),
      await club.device({ game: 'g', token: tokens[1] }),
    ];
    const enter = async (opener, tricks) => {
      for (const key of [opener, 'declarer 0', 'bid 8', 'partner 2', `tricks 1 ${tricks}`, 'tricks 3 4'])
        await press(own, keyed(key));
      await inspect(own, 'sheet-form');
      await press(own, keyed('send'));
    };
    await enter('enter', 9);
    await sees(own, 'dialog [role=alert]', 'blir 13 til sammen');
    await press(own, keyed('tricks 1 0'));
    await press(own, keyed('send'));
    await sees(other, '.proposal', 'Åse +16');
    await inspect(other, 'sheet-proposal');
    await press(other, keyed('confirm'));
    await sees(own, '.totals', 'Åse16');
    await enter('correct 1', 1);
    await press(other, keyed('dispute'));
    await sees(own, keyed('enter'));
    await enter('correct 1', 2);
    await press(other, keyed('confirm'));
    await sees(own, '.totals', 'Åse−16');
    await inspect(own, 'sheet');
  }));
