// A whole evening, with no terminal until a player checks it.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { SCREENS, count } from '../harness/browser.js';
import { inClub, inspect, keyed, playOn, press, saved, sees, submit } from './club.js';

const ROSTER =
  'Medlemsnr;Navn;Bot\n2;Ola Berg;greedy\n3;Kari Nordmann;greedy\n4;<b>Per;greedy\n5;Liv Hansen;greedy\n6;Nils;greedy\n7;Siri;greedy\n8;Tor;greedy\n';

async function drawWithDice(desk, call, dice, meanwhile) {
  await press(desk, keyed(call));
  await submit(desk);
  await sees(desk, keyed('dice'));
  await meanwhile();
  await submit(desk, { dice });
  await submit(desk);
}

test('the director runs an evening from her desk, and a player proves it with what her phone saw', () =>
  inClub(async (club) => {
    const desk = await club.director('Liv', { screen: SCREENS.desk });
    await press(desk, keyed('#tournament=new'));
    await sees(desk, keyed('rounds'));
    await inspect(desk, 'new-tournament');
    await submit(desk, { name: 'friday', rounds: '1', clock: '0' });
    writeFileSync(join(club.folder, 'roster.csv'), ROSTER);
    await (await desk.waitForSelector(keyed('roster'))).uploadFile(join(club.folder, 'roster.csv'));
    await sees(desk, 'dialog', 'New to the club: 7');
    await submit(desk);
    await sees(desk, 'h2', 'Present: 7');
    await submit(desk, { name: 'Åse', id: '1' });
    const linkOnShow = async () =>
      (await desk.waitForSelector('dialog input')).evaluate(({ value }) => new URL(value).hash.slice(1));
    const lost = await linkOnShow();
    await inspect(desk, 'desk-link');
    await press(desk, keyed('new-link'));
    await submit(desk);
    await desk.waitForFunction(
      (old) =>
        document.querySelectorAll('dialog').length === 1 &&
        document.querySelector('dialog input')?.value.endsWith(old) === false,
      {},
      lost,
    );
    const phone = await club.device(lost, { lang: 'nb' });
    await sees(phone, 'main', 'virker ikke lenger');
    await phone.goto(`${club.origin}/#${await linkOnShow()}`);
    await sees(phone, '.hero', 'Vent på trekningen');
    await press(desk, keyed('close'));
    const projector = await club.device(await desk.$eval('a[target]', ({ hash }) => hash.slice(1)), {
      screen: { width: 1280, height: 720 },
    });

    await drawWithDice(desk, 'roll-call', '35166241', async () => {
      await sees(phone, '.hero', 'Følg med på terningene');
      await sees(projector, '.panel', 'The roll is called');
      await inspect(projector, 'projector-before');
    });
    await sees(phone, '.hero', 'Runde 1: bord');
    await sees(phone, keyed('dice yes 1'));
    await inspect(phone, 'player');
    await press(phone, keyed('dice yes 1'));
    await sees(projector, '.room', 'Åse');
    await press(phone, '.hero a');
    await press(phone, keyed('call'));
    await submit(phone);
    await sees(phone, keyed('stop-calling'));
    await inspect(phone, 'table-calling');
    await press(desk, keyed('timer'));
    await submit(desk, { minutes: '30' });
    await sees(projector, '.countdown');
    await inspect(projector, 'projector-seating');
    await sees(desk, '.calls', 'is calling you');
    await inspect(desk, 'desk');
    assert.equal(await count(desk, '.card'), 0);

    const game = await desk.$eval('.calling', ({ dataset }) => dataset.game);
    await press(desk, keyed(`answer ${game}`));
    for (const [key, status] of [
      ['end', 'ended early'],
      ['undo', 'playing'],
    ]) {
      await press(desk, keyed(`direct ${game}`));
      await sees(desk, `dialog [data-key^=${key}]`);
      await inspect(desk, `desk-${key}`);
      await press(desk, `dialog [data-key^=${key}]`);
      await submit(desk, { why: 'A test of patience' });
      await sees(desk, `[data-game=${game}] h3`, status);
    }
    // Firefox slows the timers of a page that is behind another.
    await phone.bringToFront();
    await playOn(phone, keyed('report'));
    await sees(desk, keyed('draw-final'));
    await inspect(desk, 'desk-between');
    await press(desk, keyed('draw-final'));
    await submit(desk);
    await sees(projector, '.chance', 'Drawn by the phones of Åse.');
    await sees(projector, '.felt');
    await inspect(projector, 'projector-final');
    // Only a finalist is led there.
    await phone.bringToFront();
    await phone.waitForSelector('.final a.primary, .hero');
    await phone.evaluate(() => document.querySelector('.final a.primary')?.dispatchEvent(new MouseEvent('click')));
    await sees(phone, '.list', 'Telefonen din var med i trekningen');
    const early = await saved(phone, keyed('witness'));
    await press(phone, keyed('close'));
    if (await count(phone, '.hero a')) await press(phone, '.hero a');
    await press(desk, `#next ${keyed('close-tournament')}.primary`);
    await submit(desk);
    await sees(projector, '.podium');
    await inspect(projector, 'projector-closed');

    await sees(phone, `.hero ${keyed('witness')}`);
    await inspect(phone, 'player-closed');
    const [whole, published] = [await saved(phone, keyed('witness')), await saved(desk, keyed('evidence'))];
    for (const [name, bytes] of [whole, published, ['early.amlog', early[1]]])
      writeFileSync(join(club.folder, name), bytes);
    assert.match(
      club.run('verify', whole[0]),
      /^OK, AND PROVED.*if you saved this file yourself[^]*ruling by Liv.*A test of patience/,
    );
    assert.match(club.run('verify', 'early.amlog', published[0]), /^OK, AND PROVED/);

    await desk.setViewport(SCREENS.phone);
    await inspect(desk, 'desk-phone');
    for (const [fragment, selector] of [
      ['archive=games', '.list li'],
      ['archive=tournaments', '.list a'],
      ['archive=season', '.intervals'],
      ['archive=season&id=1', '.intervals'],
      ['print=friday&what=links', '.qr'],
      ['print=friday&what=sheets', '.blank'],
      ['print=friday&what=results', '.ranks'],
    ]) {
      await desk.evaluate((hash) => {
        location.hash = hash;
      }, fragment);
      await sees(desk, selector);
      await inspect(desk, fragment.replace(/\W+/g, '-'));
    }

    await desk.evaluate(() => (location.hash = 'archive=season'));
    await sees(desk, 'details', 'too little play');
    const [, season] = await saved(desk, keyed('page'));
    writeFileSync(join(club.folder, 'season.html'), season);
    await phone.goto(`${pathToFileURL(join(club.folder, 'season.html'))}#lang=no`);
    await sees(phone, '.intervals', '<b>Per');
    await inspect(phone, 'season');
    await phone.click('.intervals a');
    await sees(phone, 'main', 'der tilfeldigheten gir');
    await inspect(phone, 'season-player');
    await phone.click('.ranks a');
    await sees(phone, 'h1', 'friday');
  }));
