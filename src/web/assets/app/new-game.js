// Setting up a game, and inviting its players.
import { element } from '../shared/dom.js';
import { Refusal, ask, gamePath } from './api.js';
import { address, button, field, form, linkTo, panel, picker, redraw, restore, valuesOf } from './controls.js';
import { askFirst } from './dialog.js';
import { sitDown } from './lobby.js';
import { invitations } from './qr.js';
import { followPresets, houseOf, rulesFields, rulesOf, seatsField } from './rules-form.js';
import { seatIn } from './seats.js';
import { shell } from './shell.js';
import { keep, kept, randomId } from './storage.js';
/** @import { Screen, Words } from './types.d.ts' */

const MOST_SEATS = 6;

export const botSeat = () => ({ bot: kept('strength', 'regular') });
export const ownName = (/** @type {Words} */ words) => kept('name', '') || words.player;
/** A screen makes one when it is drawn, so that a double tap or a repeated request finds its own game. */
export const newId = () => `${new Date().toLocaleDateString('sv')}-${randomId().slice(0, 8)}`;

/** @param {unknown} error */
function unlessRepeated(error) {
  if (!(error instanceof Refusal && error.code === 'id-taken')) throw error;
}

/**
 * Creates a game that nobody has to wait for, and goes to its first seat.
 * @param {Screen} screen
 * @param {{ id: string } & Record<string, unknown>} game
 */
export const startGame = async ({ director: token, signal }, game) => {
  await ask('games', { token, signal, body: game }).catch(unlessRepeated);
  const { links } = await ask(gamePath(game.id, '/tokens'), { token, signal });
  location.hash = address({ game: game.id, link: links[0] });
};

/**
 * @param {Words} words
 * @param {boolean} isPaper
 */
function playerFields(words, isPaper) {
  const name = (/** @type {number} */ seat) =>
    field(seat ? words.seat(seat + 1) : words.yourName, `name${seat}`, { maxlength: 40, required: '' });
  const seats = [...Array(MOST_SEATS).keys()];
  if (isPaper)
    return [
      seatsField(words.seats),
      element('div', 'pair', ...seats.map(name)),
      field(words.eachConfirms, 'confirm', { type: 'checkbox' }),
    ];
  /** @type {[string, string][]} */
  const levels = [
    ['beginner', words.beginner],
    ['regular', words.regular],
    ['expert', words.expert],
  ];
  /** @type {[number, string][]} */
  const clocks = [15, 30, 60].map((seconds) => [seconds, words.seconds(seconds)]);
  return [
    name(0),
    element(
      'div',
      'pair',
      seatsField(words.seats),
      picker(
        words.botCount,
        'bots',
        seats.map((count) => [count, String(count)]),
        0,
      ),
      picker(words.strength, 'strength', levels, 'regular'),
      picker(words.clock, 'clock', [[0, words.none], ...clocks], 0),
    ),
  ];
}

/**
 * Hides the names and the numbers of bots that the table has no room for. What was typed there stays.
 * @param {HTMLFormElement} made
 * @param {Words} words
 */
function fitToTable(made, words) {
  const { seats, confirm } = valuesOf(made);
  const names = [...made.querySelectorAll('input')].filter(({ name }) => name.startsWith('name'));
  const spelt = (/** @type {HTMLInputElement} */ { value }) => value.trim().toLowerCase();
  for (const [seat, input] of names.entries()) {
    input.required = seat < (confirm ? 1 : Number(seats));
    input.parentElement?.toggleAttribute('hidden', !input.required);
    const isTwice = input.required && spelt(input) !== '' && names.slice(0, seat).map(spelt).includes(spelt(input));
    input.setCustomValidity(isTwice ? words.sameNames : '');
  }
  const bots = made.elements.namedItem('bots');
  if (!(bots instanceof HTMLSelectElement)) return;
  [...bots.options].forEach((option, count) => option.toggleAttribute('disabled', count >= Number(seats)));
  bots.selectedIndex = Math.min(bots.selectedIndex, Number(seats) - 1);
}

/** @param {Screen} screen */
export function showNewGame(screen) {
  const { words, params, director: token, signal } = screen;
  const [isPaper, id] = [params.get('new') === 'sheet', newId()];
  const choices = isPaper ? 'choices sheet' : 'choices game';
  const start = async (/** @type {Record<string, string>} */ values) => {
    const [seats, bots, name] = [Number(values.seats), Number(values.bots ?? 0), values.name0.trim() || ownName(words)];
    keep(choices, values);
    keep('name', name);
    if (!isPaper) keep('strength', values.strength);
    const clock = Number(values.clock) ? { moveMs: Number(values.clock) * 1000 } : undefined;
    const game = { id, regler: rulesOf(values), clock, paper: isPaper && houseOf(values) };
    const waits = isPaper ? Boolean(values.confirm) : bots < seats - 1;
    const person = (/** @type {number} */ seat) =>
      seat ? values[`name${seat}`].trim() || words.guest(seat + 1) : name;
    const spillere = Array.from({ length: seats }, (_, seat) =>
      seat >= seats - bots ? botSeat() : waits ? null : person(seat),
    );
    if (!waits) return startGame(screen, { ...game, spillere });
    await ask('tables', { token, signal, body: { ...game, spillere } }).catch(unlessRepeated);
    await sitDown(screen, id, token, name);
    location.hash = address({ table: id });
    return undefined;
  };
  const made = form(words.start, start, ...playerFields(words, isPaper), ...rulesFields(words, isPaper));
  followPresets(restore(made, { ...kept(choices, valuesOf(made)), name0: kept('name', '') }));
  for (const kind of ['input', 'change', 'restored']) made.addEventListener(kind, () => fitToTable(made, words));
  fitToTable(made, words);
  shell(screen, isPaper ? words.newSheet : words.newGame).append(panel(null, made));
}

/**
 * A link to each seat of a game that has begun, for one who has changed phones, and one for spectators.
 * @param {Screen} screen
 */
export const showInvitations = async (screen) => {
  const { words, params, director: token, signal } = screen;
  const game = params.get('invite') ?? '';
  const own = seatIn(game);
  const main = shell(screen, words.invite);
  const [{ links, spectator }, { players }] = await Promise.all(
    ['/tokens', ''].map((rest) => ask(gamePath(game, rest), { token, signal })),
  );
  const guests = /** @type {(string | null)[]} */ (links).flatMap((link, seat) =>
    link ? [{ name: players[seat] ?? words.seat(seat + 1), params: { game, link }, seat }] : [],
  );
  const renew = (/** @type {(typeof guests)[number]} */ { name, seat }) => {
    const revoke = async () => {
      await ask(gamePath(game, `/seats/${seat}/revoke`), { token, signal, body: {} });
      await showInvitations(screen);
    };
    const title = `${words.newLink}: ${name}`;
    return button(`new-link ${seat}`, title, () =>
      askFirst(screen, title, revoke, element('p', '', words.newLinkQuestion(name))),
    );
  };
  redraw(
    main,
    element('p', '', words.inviteHint),
    element('div', 'row', ...guests.map(renew)),
    own && linkTo({ game, token: own.token }, words.takeSeat, 'button primary large'),
    ...(await invitations(screen, [...guests, { name: words.spectators, params: { game, token: spectator } }])),
  );
};
