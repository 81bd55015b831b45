// Setting up a game, and inviting its players.
import { element } from '../shared/dom.js';
import { Refusal, ask, gamePath } from './api.js';
import { address, field, form, linkTo, panel, picker, redraw, valuesOf } from './controls.js';
import { invitations } from './qr.js';
import { houseOf, rulesFields, rulesOf, seatsField } from './rules-form.js';
import { shell } from './shell.js';
import { keep, kept, randomId } from './storage.js';
/** @import { Screen, Words } from './types.d.ts' */

const BOT_NAMES = ['Bot Astrid', 'Bot Bjørn', 'Bot Carina', 'Bot Dag', 'Bot Eli', 'Bot Finn'];

export const botFor = (/** @type {number} */ seat, bot = kept('strength', 'regular')) => ({
  name: BOT_NAMES[seat],
  bot,
});
export const ownName = (/** @type {Words} */ words) => kept('name', '') || words.player;

/**
 * Creates the game, and goes to the own seat, or first to the invitations if others are to come.
 * @param {Screen} screen
 * @param {{ spillere: { name: string, bot?: string }[] } & Record<string, unknown>} game
 * @param {number} own
 */
export const startGame = async ({ director: token, signal }, game, own) => {
  const id = `${new Date().toISOString().slice(0, 10)}-${randomId().slice(0, 8)}`;
  // A repeat of a request whose answer was lost finds its own game there.
  await ask('games', { token, signal, body: { id, ...game } }).catch((error) => {
    if (!(error instanceof Refusal && error.code === 'id-taken')) throw error;
  });
  const { links } = await ask(gamePath(id, '/tokens'), { token, signal });
  const isAlone = game.spillere.every(({ bot }, seat) => bot || seat === own) && own >= 0;
  location.hash = address(isAlone ? { game: id, link: links[own] } : { invite: id, seat: String(own) });
};

/**
 * @param {Words} words
 * @param {Record<string, string>} values
 * @param {boolean} isPaper
 */
function seatFields(words, values, isPaper) {
  /** @type {[string, string][]} */
  const kinds = [
    ['you', words.you],
    ['friend', words.friend],
  ];
  if (!isPaper) kinds.push(['bot', words.bot]);
  return Array.from({ length: Number(values.seats ?? 4) }, (_, seat) => {
    const kind = values[`kind${seat}`] ?? (seat === 0 ? 'you' : (kinds.at(-1)?.[0] ?? ''));
    const name = values[`name${seat}`] ?? (kind === 'you' && kept('name', ''));
    return element(
      'div',
      'pair',
      picker(words.seat(seat + 1), `kind${seat}`, kinds, kind),
      kind !== 'bot' &&
        field(kind === 'you' ? words.yourName : words.name, `name${seat}`, { maxlength: 40, value: name }),
    );
  });
}

/** @param {Screen} screen */
export function showNewGame(screen) {
  const { words } = screen;
  const isPaper = screen.params.get('new') === 'sheet';
  const start = (/** @type {Record<string, string>} */ values) => {
    const kinds = Array.from({ length: Number(values.seats) }, (_, seat) => values[`kind${seat}`]);
    const own = kinds.indexOf('you');
    if (own >= 0) keep('name', values[`name${own}`].trim());
    if (!isPaper) keep('strength', values.strength);
    const spillere = kinds.map((kind, seat) =>
      kind === 'bot'
        ? botFor(seat)
        : { name: values[`name${seat}`].trim() || (seat === own ? ownName(words) : words.guest(seat + 1)) },
    );
    const clock = Number(values.clock) ? { moveMs: Number(values.clock) * 1000 } : undefined;
    return startGame(screen, { regler: rulesOf(values), spillere, clock, paper: isPaper && houseOf(values) }, own);
  };
  const seats = element('div', 'stack', ...seatFields(words, {}, isPaper));
  /** @type {[number, string][]} */
  const clocks = [15, 30, 60].map((seconds) => [seconds, words.seconds(seconds)]);
  const made = form(
    words.start,
    start,
    seatsField(words.seats),
    seats,
    !isPaper &&
      element(
        'div',
        'pair',
        picker(
          words.strength,
          'strength',
          [
            ['beginner', words.beginner],
            ['regular', words.regular],
            ['expert', words.expert],
          ],
          kept('strength', 'regular'),
        ),
        picker(words.clock, 'clock', [[0, words.none], ...clocks], 0),
      ),
    ...rulesFields(words, isPaper),
  );
  made.addEventListener(
    'change',
    ({ target }) =>
      target instanceof HTMLSelectElement &&
      /^(seats|kind)/.test(target.name) &&
      redraw(seats, ...seatFields(words, valuesOf(made), isPaper)),
  );
  shell(screen, isPaper ? words.newSheet : words.newGame).append(panel(null, made));
}

/** @param {Screen} screen */
export const showInvitations = async (screen) => {
  const { words, params, director: token, signal } = screen;
  const [game, own] = [params.get('invite') ?? '', Number(params.get('seat') ?? -1)];
  const main = shell(screen, words.invite);
  const [{ links, spectator }, { players }] = await Promise.all(
    ['/tokens', ''].map((rest) => ask(gamePath(game, rest), { token, signal })),
  );
  const guests = /** @type {(string | null)[]} */ (links).flatMap((link, seat) =>
    link && seat !== own ? [{ name: players[seat] ?? words.seat(seat + 1), params: { game, link } }] : [],
  );
  redraw(
    main,
    element('p', '', words.inviteHint),
    links[own] && linkTo({ game, link: links[own] }, words.takeSeat, 'button primary large'),
    ...(await invitations(screen, [...guests, { name: words.spectators, params: { game, token: spectator } }])),
  );
};
