// Checking players in, and their links.
import { element } from '../shared/dom.js';
import { ask, tournamentPath } from './api.js';
import { button, field, form, redraw, row } from './controls.js';
import { confirmCheckIn } from './desk-preview.js';
import { askFirst, showDialog } from './dialog.js';
import { invitations } from './qr.js';
/** @import { Api, Desk, Links, Member, Person } from './types.d.ts' */

/**
 * @param {string} tournament
 * @param {Links['players'][number]} player
 */
export const playerLink = (tournament, { label, token }) => ({ name: label, params: { player: tournament, token } });

/**
 * @param {Desk} desk
 * @param {{ id: string, name: string }} member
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
    await showLink(desk, { id, name });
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

/**
 * Gives the forms, and what tells them who is here, so that they offer the club's other people.
 * @param {Desk} desk
 */
export function checkInForms(desk) {
  const { words, director: token, signal } = desk.screen;
  const [said, offers] = [element('p', { role: 'status' }), element('div', 'row offers')];
  const known = element('details', '', element('summary', '', words.knownPeople), offers);
  /** @type {Person[]} */
  let absent = [];
  const welcome = async (/** @type {Api['Attendance']} */ { players: [member] }) => {
    one.reset();
    if (member) await showLink(desk, member);
  };
  const one = form(
    words.checkIn,
    async ({ name, id, nickname }) =>
      confirmCheckIn(desk, await desk.step('/check-in/preview', { players: [{ name, id, nickname }] }), false, welcome),
    element(
      'div',
      'pair',
      field(words.name, 'name', { required: '', maxlength: 60 }),
      field(words.memberNumber, 'id', { maxlength: 30 }),
    ),
    known,
    element(
      'details',
      '',
      element('summary', '', words.nickname),
      field(words.nickname.split(',')[0], 'nickname', { maxlength: 60 }),
    ),
  );
  const offer = () => {
    const typed = String(new FormData(one).get('name')).trim().toLowerCase();
    const fitting = absent.filter(({ label, fullName }) => `${label} ${fullName ?? ''}`.toLowerCase().includes(typed));
    const choose = async (/** @type {Person} */ { id, name }) =>
      welcome(await desk.step('/check-in', { players: [{ name, sameAs: id }] }));
    redraw(
      offers,
      ...fitting.map((person) => button(`known ${person.id}`, person.label, () => choose(person), 'small')),
    );
    [known.hidden, known.open] = [fitting.length === 0, known.open || typed !== ''];
  };
  one.addEventListener('input', offer);
  const roster = field(words.roster, 'roster', { type: 'file', accept: '.csv,.xlsx,.txt' });
  roster.addEventListener('change', async ({ target }) => {
    const file = target instanceof HTMLInputElement && target.files?.[0];
    if (!file) return;
    // Read now, since a file that is saved again cannot be sent a second time.
    const contents = new Blob([await file.arrayBuffer()]);
    target.value = '';
    await confirmCheckIn(desk, await desk.step('/roster/preview', contents), true, ({ changed }) =>
      said.replaceChildren(words.checkedIn(changed)),
    );
  });
  const refresh = async () => {
    /** @type {Api['People']} */
    const { people } = await ask('people', { token, signal });
    absent = people.filter(
      ({ isBot, evenings }) => !isBot && evenings.every(({ tournament }) => tournament !== desk.name),
    );
    offer();
  };
  known.hidden = true;
  return { forms: [one, roster, said], refresh };
}

/**
 * @param {Desk} desk
 * @param {(Member & { label: string })[]} members
 */
export function playerList(desk, members) {
  const { screen } = desk;
  const { words } = screen;
  const line = (/** @type {(typeof members)[number]} */ member) => {
    const { id, name, label, bot, present } = member;
    // It asks first, since the button that takes its place would check her in again.
    const withdraw = () =>
      askFirst(
        screen,
        words.withdraw,
        () => desk.step('/withdraw', { player: id }),
        element('p', '', words.withdrawQuestion(label)),
      );
    return element(
      'li',
      '',
      row(
        element(
          'span',
          present ? 'wide wrapped' : 'wide wrapped gone',
          element('bdi', '', label),
          label === name && !/^p[0-9a-f]{10}$/.test(id) && element('small', 'quiet', ` ${id}`),
        ),
        !bot && button(`link ${id}`, words.link, () => showLink(desk, member), 'small'),
        present && button(`withdraw ${id}`, words.withdraw, withdraw, 'small'),
        !present &&
          !bot &&
          button(
            `return ${id}`,
            words.checkIn,
            () => desk.step('/check-in', { players: [{ name, sameAs: id }] }),
            'small',
          ),
      ),
    );
  };
  return element('ul', 'list', ...members.map(line));
}
