// A table that waits for its players. Nothing is dealt until the last has sat down.
import { element } from '../shared/dom.js';
import { Refusal, ask, pause, tablePath } from './api.js';
import { address, button, field, form, linkTo, panel, redraw, row, update } from './controls.js';
import { askFirst, explain } from './dialog.js';
import { linkField } from './link-field.js';
import { invitations } from './qr.js';
import { keepSeat, seatIn } from './seats.js';
import { server } from './server.js';
import { shell } from './shell.js';
import { deviceId, keep, kept } from './storage.js';
import { contribute, joinWithKey, witnessId, witnessOf } from './witness.js';
/** @import { Api, Screen, Words } from './types.d.ts' */

const LOOK_EVERY_MS = 600;

/**
 * @param {Screen} screen
 * @param {string} table
 * @param {string} invitation
 * @param {string} name
 */
export const sitDown = async ({ signal }, table, invitation, name) => {
  /** @type {Api['Seated']} */
  const { token } = await joinWithKey(`joining ${table}`, (key) =>
    ask(tablePath(table, '/join'), { token: invitation, signal, body: { name, device: deviceId(), key } }),
  );
  keep('name', name.trim());
  keepSeat(table, { token, names: [name], isWaiting: true });
};

/**
 * @param {Api['Lobby']} lobby
 * @param {Words} words
 */
function chairs({ seats, seat: own }, words) {
  const chair = (/** @type {Api['LobbySeat']} */ { name, bot, taken }, /** @type {number} */ seat) =>
    element(
      'li',
      `seat-${seat}${taken ? ' taken' : ''}`,
      element('bdi', '', name ?? words.openSeat),
      element('small', '', seat === own ? words.you : bot ? words.botTag : taken ? words.hasCome : words.awaited),
    );
  return element('ul', 'chairs', ...seats.map(chair));
}

/** @param {Screen} screen */
export const showLobby = async (screen) => {
  const { words, params, director, signal, lang } = screen;
  const [table, invitation] = [params.get('table') ?? '', params.get('invitation') ?? ''];
  const [who, entry, invite, tools] = [
    element('div', { role: 'status' }),
    element('div'),
    element('div', 'stack'),
    element('div', 'stack'),
  ];
  const main = shell(screen, words.theTable);
  main.append(who, entry, invite, tools);
  const trouble = element('p', { class: 'wrong', role: 'alert' });
  const join = (/** @type {Record<string, string>} */ { name }) =>
    sitDown(screen, table, invitation || director, name).catch((error) => {
      trouble.textContent = explain(error, words);
    });
  const nameField = field(words.yourName, 'name', { required: '', maxlength: 40, value: kept('name', '') });
  const nameForm = panel(null, form(words.sitDown, join, nameField, trouble));
  let invited = '';

  /** @param {Api['Lobby']} lobby */
  function draw(lobby) {
    const [own, open] = [seatIn(table), lobby.seats.filter(({ taken }) => !taken).length];
    update(who, [lobby.seats, lobby.seat], () => [
      panel(
        lobby.started ? words.hasStarted : open ? words.waitingForMore(open) : words.shuffling,
        chairs(lobby, words),
        element('p', 'quiet', lobby.rules),
      ),
    ]);
    // One whose answer was lost gets her seat by asking again, also at a full table.
    update(entry, Boolean(own), () => [!own && !lobby.again && nameForm]);
    const token = director || (own?.token ?? '');
    const fill = () => ask(tablePath(table, '/fill'), { token, signal, body: { bot: kept('strength', 'regular') } });
    const callOff = () => ask(tablePath(table), { method: 'DELETE', token, signal });
    update(tools, lobby.started, () => [
      !lobby.started &&
        row(
          !lobby.paper &&
            (Boolean(director) || lobby.again) &&
            button('fill', words.fillWithBots, () => askFirst(screen, words.fillWithBots, fill), 'wide'),
          director && button('call-off', words.callTableOff, () => askFirst(screen, words.callTableOff, callOff)),
        ),
    ]);
    if (own) keepSeat(table, { ...own, names: lobby.seats.flatMap(({ name }) => name ?? []) });
    if (invited === (lobby.invitation ?? '')) return;
    invited = lobby.invitation ?? '';
    const link = { name: words.inviteEverybody, params: { table, invitation: invited } };
    if (!invited) redraw(invite);
    else if (director) invitations(screen, [link]).then((cards) => redraw(invite, ...cards));
    else redraw(invite, panel(link.name, linkField(server + address(link.params), link.name, words)));
  }

  for (;;) {
    const own = seatIn(table);
    /** @type {Api['Lobby'] | null} */
    const lobby = await ask(tablePath(table, `?lang=${lang}`), {
      token: own?.token ?? (invitation || director),
      signal,
    }).catch((error) => {
      if (!(error instanceof Refusal && ['unauthorized', 'no-such-game', 'erased'].includes(error.code))) throw error;
      return null;
    });
    if (!lobby) {
      keepSeat(table, null);
      return redraw(main, panel(null, element('p', { role: 'alert' }, words.tableIsGone), row(linkTo({}, words.home))));
    }
    if (lobby.started && own) return location.replace(address({ game: table, token: own.token }));
    draw(lobby);
    const witness = own && lobby.seats.every(({ taken }) => taken) && (await witnessOf(witnessId(own.token)));
    if (own && witness) await contribute(witness, tablePath(table, '/chance'), own.token, signal);
    await pause(witness ? 100 : LOOK_EVERY_MS);
  }
};
