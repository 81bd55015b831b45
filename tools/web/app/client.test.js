// Friends shuffle and sign, one of them from pages that the server did not send.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { test } from 'node:test';

import { SCREENS } from '../harness/browser.js';
import { inClub, inspect, keyed, playOn, saved, sees, submit } from './club.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

async function host(folder) {
  const server = createServer(({ url }, response) => {
    const path = join(folder, new URL(url, 'http://host').pathname.replace(/\/$/, '/index.html'));
    response.writeHead(existsSync(path) ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'text/plain' });
    response.end(existsSync(path) ? readFileSync(path) : '');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

test('a client from elsewhere plays beside a served page, a new phone needs a new link, and each file proves the game', () =>
  inClub(async (club) => {
    club.run('client', '--out', 'public');
    const spillere = [null, null, { bot: 'greedy' }, { bot: 'greedy' }];
    const { invitation } = await club.ask('tables', { id: 't', spillere, regler: { antallRunder: 1 } });
    const own = await club.device({}, { lang: 'nb', screen: SCREENS.narrow });
    await own.goto(await host(join(club.folder, 'public')));
    await submit(own, { link: `${club.origin}/#table=t` });
    await sees(own, '.wrong', 'https://');
    await inspect(own, 'client-door');
    const server = club.origin.replace(/\/\/[^:]*/, '//127.0.0.1');
    const pasted = ` ${server}/#${new URLSearchParams({ table: 't', invitation })}`;
    await own.$eval('[name=link]', (field, value) => (field.value = value), pasted);
    await Promise.all([own.waitForNavigation(), own.click('form button')]);
    await own.evaluate((prefix) => localStorage.setItem(`amerikaner ${prefix}/ pace`, '"instant"'), server);
    await submit(own, { name: 'Åse' });
    await sees(own, '.chairs .taken', 'Åse');
    const served = await club.device({ table: 't', invitation });
    await submit(served, { name: 'Bo' });
    await Promise.all([own, served].map((page) => sees(page, '.felt')));

    const thief = await club.device(new URL(served.url()).hash.slice(1), { lang: 'nb', screen: SCREENS.narrow });
    await sees(thief, '.alert', 'En annen telefon');
    await inspect(thief, 'table-other-key');
    await served.reload();
    await Promise.all([own, served].map((page) => playOn(page, keyed('report'))));
    for (const page of [own, served]) await sees(page, `.final ${keyed('witness')}`);
    await inspect(own, 'client-ending');
    for (const page of [own, served]) {
      const [name, bytes] = await saved(page, keyed('witness'));
      writeFileSync(join(club.folder, name), bytes);
      assert.match(
        club.run('verify', name, '--require', 'deals,seal,signed'),
        /^OK, AND PROVED[^]*the phones of Åse, Bo/,
      );
    }
    await inspect(own, 'client-saved');
    await own.keyboard.press('Escape');
    await Promise.all([own.waitForNavigation(), own.click(keyed('report'))]);
    await sees(own, '#result', 'Kontrollen fant ikke noe galt');

    // With the laptop off, she still gets all that her phone has.
    await club.kill();
    assert.deepEqual(
      (await saved(served, keyed('witness')))[1],
      new Uint8Array(readFileSync(join(club.folder, 't-witness.amlog'))),
    );
  }));
