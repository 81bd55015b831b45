// The three screens of the README's picture. `COMMAND=… SCREENSHOTS=folder node tools/web/app/picture.js`
import { test } from 'node:test';
import { SCREENS } from '../harness/browser.js';
import { inClub, inspect, keyed, playOn, press, sees } from './club.js';

const NAMES = ['Åse', 'Ola', 'Kari', 'Per'];

test('pictures', () =>
  inClub(async (club) => {
    const spillere = [NAMES[0], ...NAMES.slice(1).map(() => ({ bot: 'regular' }))];
    for (const [name, screen, seed, round] of [
      ['phone', SCREENS.phone, 'a7', 1],
      ['laptop', { width: 1100, height: 720 }, '3c', 3],
    ]) {
      const { id: game, tokens } = await club.ask('games', { spillere, frø: seed.repeat(32) });
      const page = await club.device({ game, token: tokens[0] }, { screen });
      const scored = round > 1 ? `:has(.side-score tbody:nth-of-type(${round - 1}))` : '';
      const moment = `main${scored}:has(.own-hand .offered):has(.last-trick .card):has(.centre .card ~ .card ~ .card):not(:has(.centre .winner))`;
      await playOn(page, moment);
      await sees(page, moment);
      await inspect(page, `picture-${name}`);
    }
    const { id: game, tokens } = await club.ask('games', { spillere: NAMES, paper: { confirm: false } });
    const sheet = await club.device({ game, token: tokens[0] });
    for (const key of ['side 0 2', 'bid 8', 'tricks 1 3', 'tricks 3 1']) await press(sheet, keyed(key));
    await sees(sheet, keyed('correct-last'));
    await inspect(sheet, 'picture-sheet');
  }));
