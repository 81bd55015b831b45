// Checking players in, and their links.
import { element } from '../shared/dom.js';
import { ask, tournamentPath } from './api.js';
import { button, field, form, row } from './controls.js';
import { askFirst, showDialog } from './dialog.js';
import { invitations } from './qr.js';
/** @import { Desk, Links, Member } from './types.d.ts' */

/**
 * @param {string} tournament
 * @param {Links['players'][number]} player
 */
export const playerLink = (tournament, { name, token }) => ({ name, params: { player: tournament, token } });

/**
 * @param {Desk} desk
 * @param {Member} member
 */
async function showLink(desk, { id, name }) {
  const {
    screen,
    screen: { words, director: token },
  } = desk;
  /** @type {Links} */
  const { players } = await ask(tournamentPath(desk.name, '/links'), { token });
  const replace = async () => {
    await desk.step('/new-link', { player: id });
    dialog.close();
    await showLink(desk, { id, name, bot: null, present: true });
  };
  const dialog = showDialog(
    screen,
    words.link,
    ...(await invitations(
      screen,
      players.filter((player) => player.id === id).map((player) => playerLink(desk.name, player)),
    )),
    button('new-link', words.newLink, () =>
      askFirst(screen, words.newLink, replace, element('p', '', words.newLinkQuestion(name))),
    ),
  );
}

/** @param {Desk} desk */
export function checkInForms(desk) {
  const { words } = desk.screen;
  const said = element('p', { role: 'status' });
  const one = form(
    words.checkIn,
    async ({ name, id }) => {
      const {
        players: [member],
      } = await desk.step('/check-in', { players: [{ name, id: id.trim() || null }] });
      one.reset();
      await showLink(desk, member);
    },
    element(
      'div',
      'pair',
      field(words.name, 'name', { required: '', maxlength: 60 }),
      field(words.memberNumber, 'id', { maxlength: 30 }),
    ),
  );
  const roster = field(words.roster, 'roster', { type: 'file', accept: '.csv,.xlsx,.txt' });
  roster.addEventListener('change', async ({ target }) => {
    const file = target instanceof HTMLInputElement && target.files?.[0];
    if (!file) return;
    // Read now, since a file that is saved again cannot be sent a second time.
    const contents = new Blob([await file.arrayBuffer()]);
    target.value = '';
    said.textContent = words.checkedIn((await desk.step('/roster', contents)).changed);
  });
  return [one, roster, said];
}

/**
 * @param {Desk} desk
 * @param {Member[]} members
 */
export function playerList(desk, members) {
  const { words } = desk.screen;
  const line = (/** @type {Member} */ member) => {
    const { id, name, bot, present } = member;
    return element(
      'li',
      '',
      row(
        element(
          'span',
          present ? 'wide' : 'wide gone',
          element('bdi', '', name),
          !/^p[0-9a-f]{10}$/.test(id) && element('small', 'quiet', ` ${id}`),
        ),
        !bot && button(`link ${id}`, words.link, () => showLink(desk, member), 'small'),
        present && button(`withdraw ${id}`, words.withdraw, () => desk.step('/withdraw', { player: id }), 'small'),
        !present &&
          !bot &&
          button(`return ${id}`, words.checkIn, () => desk.step('/check-in', { players: [{ name, id }] }), 'small'),
      ),
    );
  };
  return element('ul', 'list', ...members.toSorted((a, b) => a.name.localeCompare(b.name, 'nb')).map(line));
}
