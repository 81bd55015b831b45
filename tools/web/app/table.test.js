// Playing at a table.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SCREENS, count, textOf } from '../harness/browser.js';
import { inClub, inspect, keyed, outOfSight, playOn, press, saved, sees, submit } from './club.js';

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
    await page.click(keyed('quick'), { count: 2 });
    await sees(page, '.own-hand .card');

    await press(page, '.logo');
    await press(page, keyed('#new=game'));
    await page.waitForSelector(keyed('bots'));
    await page.select(keyed('bots'), '1');
    await press(page, 'summary');
    await page.type(keyed('rounds'), '3');
    await page.click('[value=traditional]');
    await press(page, keyed('language'));
    await sees(page, 'h1', 'Ny');
    assert.deepEqual(
      await page.$eval('form', ({ elements }) => ['bots', 'rounds', 'target'].map((name) => elements[name].value)),
      ['1', '3', '52'],
    );
    await press(page, keyed('language'));
    await inspect(page, 'new-game');
    await submit(page, { lowest: '14' });
    await sees(page, 'details[open] input:invalid');
    await submit(page, { name0: 'Åse', lowest: '6', clock: '30' });
    await sees(page, '.chairs', 'Åse');
    await stranger.goto(await (await page.waitForSelector('.invitations input')).evaluate(({ value }) => value));
    await submit(stranger, { name: 'åse' });
    await sees(stranger, '[role=alert]', 'legg til en bokstav');
    await inspect(stranger, 'lobby-guest');
    await submit(stranger, { name: '<i>Ola' });
    await sees(page, '.chairs', '<i>Ola');
    await inspect(page, 'lobby');
    await press(page, '.logo');
    await sees(page, '.list', 'waiting for players');
    assert.deepEqual([await count(page, '.list li'), (await club.ask('games')).games.length], [2, 1]);
    await inspect(page, 'home-with-games');
    await press(page, '.list li:first-child a.button');
    await press(page, keyed('fill'));
    await submit(page);
    await sees(stranger, '.place-0 .name', '<i>Ola');
    await sees(stranger, '.countdown');
    assert.equal(await count(stranger, '#devices'), 0);

    await press(stranger, keyed('rules'));
    await press(stranger, keyed('leave'));
    await submit(stranger);
    await press(stranger, keyed('return'));
    await press(page, keyed('rules'));
    await press(page, keyed('stop'));
    await submit(page);
    await sees(stranger, '.notices', 'Åse vil avslutte');
    await inspect(stranger, 'stop');
    await press(stranger, keyed('agree'));
    await press(page, keyed('again'));
    await sees(stranger, '.result', 'Åse vil spille igjen');
    await inspect(stranger, 'again');
    await press(stranger, keyed('again'));
    await Promise.all([page, stranger].map((one) => sees(one, '.own-hand .card')));

    await press(page, keyed('rules'));
    await press(page, 'dialog a');
    await page.goto(
      await (await page.waitForSelector('.invitations li:nth-child(2) input')).evaluate(({ value }) => value),
    );
    await sees(stranger, '#devices', 'Andre enheter som har åpnet lenken din: 1');
    await inspect(stranger, 'other-device');
    // Firefox tells of a request that was called off as an error, although the page has dealt with it.
    club.trouble = club.trouble.filter((message) => !message.startsWith('AbortError'));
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
    const [file, proof] = await saved(page, `dialog ${keyed('witness')}`);
    writeFileSync(join(club.folder, file), proof);
    assert.match(club.run('verify', file, '--require', 'bots,seal,signed'), /^OK/);
    await page.keyboard.press('Escape');
    await page.keyboard.press('Escape');
    await sees(page, '.coach li', 'was a mistake');
    await page.$eval('.coach', (coach) => coach.scrollIntoView());
    await inspect(page, 'coach');
    await Promise.all([page.waitForNavigation(), page.click('.coach button')]);
    await sees(page, '#coach', 'was a mistake');
    await inspect(page, 'report-coach');
    await page.evaluate(() => (location.hash = ''));
    await sees(page, '#rounds', 'Bid');
    await press(page, keyed('share'));
    const linkNow = async () => (await page.waitForSelector('dialog input')).evaluate(({ value }) => value);
    const all = await linkNow();
    await page.select(keyed('whose'), '0');
    await page.waitForFunction((old) => document.querySelector('dialog input')?.value.replace(old, ''), {}, all);
    const link = await linkNow();
    await inspect(page, 'report-share');
    const friend = await club.device({}, { lang: 'nb' });
    await friend.goto(link);
    await sees(friend, '#viewer', 'Åse');
    await friend.goto('about:blank');
    await friend.goto(link.slice(0, -1));
    await sees(friend, 'main', 'åpner ingen rapport');
    const [name, bytes] = await saved(page, keyed('save'));
    assert.deepEqual([name, String.fromCharCode(...bytes.slice(0, 9))], ['g.html', '<!doctype']);
    await Promise.all([
      page.waitForNavigation(),
      page.$eval('#back', (link) => link.dispatchEvent(new MouseEvent('click'))),
    ]);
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
    await page.click('.own-hand button:has(.barred)');
    await sees(page, '#hint span');
    assert.doesNotMatch(await textOf(page, 'main'), /REGLER/);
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
    club.signal('SIGSTOP');
    await page.waitForSelector('.no-contact', { visible: true });
    club.signal('SIGCONT');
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
    await sees(pages[0], '.own-hand .card');
    await sees(pages[1], '.result', 'The next round has begun.');
    assert.equal(await textOf(pages[1], '.result table'), result);
    await press(pages[1], keyed('next'));
    await sees(pages[1], '.own-hand .card');
    await pages[2].goto(`${club.origin}/#game=g&token=${spectator}`);
    await sees(pages[2], '.place-0 .backs');
    assert.equal(await count(pages[2], '.card[data-card]'), 0);
  }));

test('eighteen cards fit upright and on its side, stay where they are, and a big bid asks first', () =>
  inClub(async (club) => {
    const { tokens } = await create(club, [bots(1)[0], 'Åse', bots(2)[1]], {});
    const page = await club.device({ game: 'g', token: tokens[1] }, { screen: SCREENS.narrow });
    await press(page, keyed('bid SOLO'));
    await sees(page, '.prompt small', 'All 17 tricks, alone');
    for (const [name, screen] of Object.entries({ side: SCREENS.side, narrow: SCREENS.narrow })) {
      await page.setViewport(screen);
      await inspect(page, `bidding-${name}`);
      assert.deepEqual(await outOfSight(page, '.own-hand > button, .controls button'), []);
    }
    await press(page, keyed('confirm'));
    await sees(page, 'dialog', 'Bid SOLO?');
    assert.equal((await club.ask('games/g')).actions, 0);
    await submit(page);
    await sees(page, '.prompt', 'discard');
    for (const [name, screen] of Object.entries({ side: SCREENS.side, desk: SCREENS.desk, narrow: SCREENS.narrow })) {
      await page.setViewport(screen);
      await inspect(page, `discard-${name}`);
      assert.equal(await count(page, '.own-hand > button'), 18);
      assert.deepEqual(await outOfSight(page, '.own-hand > button, .prompt'), []);
    }
    for (const next of ['Name trump', 'tap a card']) {
      await press(page, keyed('hint'));
      await inspect(page, `hint-${next.split(' ')[0]}`);
      await press(page, keyed('confirm'));
      await sees(page, '.prompt.own', next);
    }
    const places = () =>
      page.$$eval('.own-hand > button', (all) =>
        all.map((one) => `${one.dataset.key} ${one.offsetLeft} ${one.offsetTop}`),
      );
    const before = await places();
    await page.evaluate(() => localStorage.setItem('amerikaner one tap', 'true'));
    await press(page, '.own-hand .offered');
    await sees(page, '.last-trick .card');
    const after = await places();
    assert.deepEqual([after.length, after.filter((place) => !before.includes(place))], [16, []]);
    await sees(page, '.standing', 'of 17');
    await page.evaluate(() => document.documentElement.style.setProperty('font-size', '24px'));
    await inspect(page, 'large-text');
    assert.deepEqual(await outOfSight(page, '.own-hand > button, .prompt'), []);
    await playOn(page, keyed('next'));
    await sees(page, keyed('next'));
    await inspect(page, 'large-result');
    assert.deepEqual(await outOfSight(page, '.result, [data-key=next]'), []);
  }));

test('a time-out is told until she moves', () =>
  inClub(async (club) => {
    const { tokens } = await create(
      club,
      ['Ola', 'Åse', ...bots(2)],
      {},
      { clock: { moveMs: 300, standIn: 'greedy' } },
    );
    const page = await club.device({ game: 'g', token: tokens[1] }, { screen: SCREENS.narrow });
    await sees(page, '.notices', 'Your time ran out. A bot ');
    await sees(page, '[data-seat="0"]', 'offline');
  }));

const tap = async (page, ...keys) => {
  for (const key of keys) await press(page, keyed(key));
};

test('one phone keeps the score in four taps a round, with large text too', () =>
  inClub(async (club) => {
    const page = await club.director('Åse', { screen: SCREENS.narrow });
    await press(page, keyed('#new=sheet'));
    await page.waitForSelector(keyed('name1'));
    await page.click('[value=traditional]');
    await inspect(page, 'new-sheet');
    await submit(page, { name1: 'Ola', name2: 'Kari', name3: 'Ragnhild Margrethe' });
    await sees(page, '.sides');
    await inspect(page, 'sheet-sides');
    assert.deepEqual(await outOfSight(page, '.round-form button'), []);
    await tap(page, 'side 0 2', 'bid 8', 'tricks 1 4');
    assert.equal(await count(page, keyed('tricks 3 10')), 0);
    await inspect(page, 'sheet-tricks');
    await tap(page, 'tricks 3 1');
    await sees(page, '.totals', 'Åse8');
    await page.evaluate(() => document.documentElement.style.setProperty('font-size', '24px'));
    await tap(page, 'side 1 null', 'bid AMERIKANER', 'tricks 0 0', 'tricks 2 0', 'tricks 3 0');
    await sees(page, '.result', 'Ola won');
    await inspect(page, 'sheet-won');
    assert.deepEqual(await outOfSight(page, '.result h2'), []);
  }));

test('a round is disputed, confirmed on another phone and corrected, and a stale form replaces nothing', () =>
  inClub(async (club) => {
    const { tokens } = await club.ask('games', { id: 'g', spillere: ['Åse', 'Ola', 'Kari', 'Per'], paper: true });
    // A phone's key is an entry, which would make a form on the other phone stale.
    const other = await club.device({ game: 'g', token: tokens[1] }, { screen: SCREENS.narrow });
    await sees(other, '.sides');
    const own = await club.device({ game: 'g', token: tokens[0] }, { lang: 'no', screen: SCREENS.narrow });
    await tap(own, 'side 0 2', 'bid 8', 'tricks 1 3', 'tricks 3 4');
    await tap(other, 'dispute');
    await sees(own, '.alert', 'Ola sier');
    await inspect(own, 'sheet-disputed');
    await tap(own, 'change tricks 1', 'tricks 1 0', 'send');
    await sees(other, '.proposal', 'Åse +16');
    await inspect(other, 'sheet-proposal');
    assert.deepEqual(await outOfSight(other, '.proposal button'), []);
    await tap(other, 'confirm');
    await sees(own, '.totals', 'Åse16');

    await tap(own, 'correct 1');
    await tap(other, 'correct 1', 'change tricks 1', 'tricks 1 2');
    await inspect(other, 'sheet-correction');
    await tap(other, 'send');
    await sees(own, '.proposal', 'Ola vil rette');
    await tap(own, 'confirm');
    await sees(own, '.totals', 'Åse−16');
    await tap(own, 'send');
    await sees(own, 'dialog [role=alert]', 'i mellomtiden');
    await inspect(other, 'sheet');
  }));
