// A volunteer's slips at the desk, and how each is mended.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SCREENS, count, textOf } from '../harness/browser.js';
import { inClub, inspect, keyed, press, saved, sees, submit } from './club.js';

const LONG = 'Anne-Margrethe Bjørnstjerne Skjervøy-Kristiansen';
const ROSTER = `Navn;Medlemsnr;Kommer\nOla J. Berg;;ja\nEva Sand;117;ja\n${LONG};;ja\nJan Olsen;;ja\nTor Vik;;nei\n`;

const closed = (page) => page.waitForFunction(() => !document.querySelector('dialog'));

test('nobody gets another’s link, and every slip is mended at a desk the size of a phone', () =>
  inClub(async (club) => {
    await club.ask('tournaments', { name: 'last' });
    await club.ask('tournaments/last/check-in', { players: [{ name: 'Ola Berg' }, { name: 'Per Lie', id: '117' }] });
    await club.ask('tournaments', { name: 'cup', paper: true });
    const desk = await club.director('Liv');
    await press(desk, keyed('#desk=cup'));
    writeFileSync(join(club.folder, 'roster.csv'), ROSTER);
    await (await desk.waitForSelector(keyed('roster'))).uploadFile(join(club.folder, 'roster.csv'));
    await sees(desk, 'dialog', 'Tor Vik: has said no');
    await inspect(desk, 'roster-preview');
    assert.equal((await club.ask('tournaments/cup')).players.length, 0);
    await submit(desk, { who0: await desk.$eval('[name=who0] [value^=id]', ({ value }) => value), who1: 'another' });
    await sees(desk, 'h2', 'Present: 4');

    await submit(desk, { name: 'Jan Olsen' });
    await sees(desk, 'dialog', 'checked in already');
    await submit(desk, { who0: 'another' });
    await sees(desk, 'dialog .invitations', 'Jan Olsen (2)');
    const phone = await club.device(
      await desk.$eval('dialog .invitations input', ({ value }) => new URL(value).hash.slice(1)),
    );
    await press(desk, keyed('close'));
    await press(desk, keyed(`withdraw ${(await club.ask('tournaments/cup')).players[0].id}`));
    await submit(desk);
    await sees(desk, '.gone', 'Ola Berg');

    await press(desk, keyed('roll-call'));
    await submit(desk);
    await sees(phone, '.hero', 'Watch the dice');
    await press(desk, keyed('known 117'));
    await sees(desk, 'dialog .invitations', 'Per Lie');
    await press(desk, keyed('close'));
    await inspect(desk, 'desk-roll-call');
    await press(desk, keyed('call-again'));
    await submit(desk, { why: 'Per came' });
    await sees(desk, '#next', '5 present');
    await sees(phone, '.alert', 'Liv took back the roll call');
    assert.equal(await count(phone, '.alert.wrong'), 0);
    await submit(desk, { dice: '35166241' });
    await submit(desk);
    await sees(desk, keyed('direct cup-r1-t1'));
    await club.ask('games/cup-r1-t1/rulings', { end: true, by: 'Liv', why: 'Time' });
    await press(desk, keyed('final'));
    await submit(desk);
    await sees(phone, '.hero', 'the dice decide');
    await press(desk, keyed('call-again'));
    await submit(desk, { why: 'Too early' });
    await closed(desk);
    await club.ask('tournaments/cup/close', {});
    await sees(desk, keyed('evidence'));

    await press(desk, keyed('direct cup-r1-t1'));
    await sees(desk, 'dialog', 'the game ends');
    assert.equal(await count(desk, '[data-key^=undo]'), 0);
    await press(desk, keyed('adjust'));
    await submit(desk, { points: '5', why: 'A wrong sum' });
    await sees(desk, '#next', 'being corrected');
    await press(desk, keyed('swap'));
    await inspect(desk, 'desk-swap');
    await submit(desk, { one: '117', other: (await club.ask('tournaments/cup')).players[1].id, why: 'Wrong chairs' });
    await closed(desk);
    await press(desk, keyed('close-tournament'));
    await sees(desk, keyed('evidence'));
    const [name, bytes] = await saved(desk, keyed('excel'));
    assert.deepEqual([name, ...bytes.slice(0, 2)], ['cup.xlsx', 0x50, 0x4b]);

    await press(desk, keyed('#people=all'));
    await press(desk, keyed('person 117'));
    await inspect(desk, 'person');
    await press(desk, keyed('rename'));
    await submit(desk, { to: 'Spar', nickname: true, why: 'He asked' });
    await sees(desk, '.list', 'Per Lie · evenings: 2');
    await inspect(desk, 'people');
    assert.match(club.run('verify', 'club'), /taken back[^]*appeal[^]*chairs/);
  }));

test('the countdown stays on the projector while 42 players’ tables turn their pages', () =>
  inClub(async (club) => {
    await club.ask('tournaments', { name: 'cup' });
    const players = Array.from({ length: 42 }, (_, place) => ({ name: `Kristoffer Johannessen ${place}` }));
    await club.ask('tournaments/cup/check-in', { players });
    await club.ask('tournaments/cup/roll-call', {});
    await club.ask('tournaments/cup/check-in', { players: [{ name: 'Latecomer' }] });
    const { projector: token } = await club.ask('tournaments/cup/links');
    const projector = await club.device({ projector: 'cup', token }, { screen: { ...SCREENS.desk, height: 640 } });
    await sees(projector, '.names', 'Kristoffer');
    assert.doesNotMatch(await textOf(projector, '.names'), /Latecomer/);
    await club.ask('tournaments/cup/roll-call', {});
    await club.ask('tournaments/cup/draw', { outsideValue: '35166241' });
    await club.ask('tournaments/cup/timer', { minutes: 45 });
    await sees(projector, '.countdown');
    const [scrolled, top, overflow] = await projector.evaluate(() => {
      const tables = document.querySelector('.room').closest('[tabindex]');
      tables.scrollTop = tables.scrollHeight;
      const { scrollHeight, clientHeight } = document.documentElement;
      return [
        tables.scrollTop,
        document.querySelector('.countdown').getBoundingClientRect().top,
        scrollHeight - clientHeight,
      ];
    });
    await inspect(projector, 'projector-42');
    assert.ok(scrolled > 0 && top > 0 && overflow <= 1, `${scrolled}, ${top}, ${overflow}`);
  }));
