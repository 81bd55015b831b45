// How a browser becomes a director, who else is let in, and which devices have opened a player's link.
import { element } from '../shared/dom.js';
import { Refusal, ask } from './api.js';
import { button, field, form, panel, redraw, row } from './controls.js';
import { askFirst, showDialog } from './dialog.js';
import { invitations } from './qr.js';
import { seatsPanel } from './seats.js';
import { isClient, server, serverOf } from './server.js';
import { shell } from './shell.js';
import { deviceId, keep, kept } from './storage.js';
import { keptWitnessPanel } from './witness-panel.js';
/** @import { Api, Screen, Words } from './types.d.ts' */

const reload = () => dispatchEvent(new HashChangeEvent('hashchange'));

/**
 * @param {number} time
 * @param {Words} words
 */
const when = (time, words) => new Date(time).toLocaleString(words.locale, { dateStyle: 'medium', timeStyle: 'short' });

/**
 * A client from elsewhere is led to a server by the link that the organizer gave.
 * @param {Words} words
 */
function linkPanel(words) {
  const trouble = element('p', { class: 'wrong', role: 'alert' });
  const open = (/** @type {Record<string, string>} */ { link }) => {
    const [own, fragment = ''] = [serverOf(link.trim()), link.trim().split('#')[1]];
    if (!own || !/(^|&)(player|table|game|projector)=/.test(fragment)) trouble.textContent = words.notALink;
    else location.assign(`${own === server ? '' : `?${new URLSearchParams({ server: own })}`}#${fragment}`);
  };
  return panel(
    null,
    element('p', '', words.clientHint),
    form(words.open, open, field(words.link, 'link', { required: '' }), trouble),
  );
}

/** @param {Screen} screen */
export function showDoor(screen) {
  const { words } = screen;
  redraw(
    shell(screen, 'Amerikaner'),
    seatsPanel(screen),
    isClient
      ? linkPanel(words)
      : panel(null, element('p', '', words.needsLink), element('p', 'quiet', words.needsCode)),
    keptWitnessPanel(screen),
  );
}

/**
 * Trades a code, or an operator's token that the browser once kept, for a director's token of its own.
 * @param {Screen} screen
 */
export const showWelcome = async (screen) => {
  const { words, params, director, signal } = screen;
  const [code, operator] = [params.get('code'), params.get('operator') ?? kept('operator', '')];
  const enter = () => {
    keep('operator', null);
    history.replaceState(null, '', location.pathname);
    reload();
  };
  const isRefused = (/** @type {unknown} */ error) => {
    if (!(error instanceof Refusal)) throw error;
    return true;
  };
  if (director && !(await ask('room', { token: director, signal }).then(() => false, isRefused))) return enter();
  if (!code && (await ask('room', { token: operator, signal }).then(() => false, isRefused))) return enter();
  const begin = async (/** @type {Record<string, string>} */ { name }) => {
    /** @type {Api['NewToken']} */
    const made = await (code
      ? ask('directors', { token: '', signal, body: { code, name, device: deviceId() } })
      : ask('tokens', { token: operator, signal, body: { role: 'director', name } }));
    keep('token', made.token);
    keep('token id', made.id);
    keep('name', made.name);
    enter();
  };
  shell(screen, 'Amerikaner').append(
    panel(
      words.welcome,
      element('p', '', words.welcomeHint),
      form(words.open, begin, field(words.yourName, 'name', { required: '', maxlength: 40, value: kept('name', '') })),
    ),
  );
};

/** @param {Screen} screen */
export const showAccess = async (screen) => {
  const { words, director: token, signal } = screen;
  const main = shell(screen, words.access);
  /** @type {Api['ListedTokens']} */
  const { tokens } = await ask('tokens', { token, signal });
  const invite = async () => {
    const { code } = await ask('invitations', { method: 'POST', token, signal });
    const cards = await invitations(screen, [{ name: words.roles.director, params: { code } }]);
    showDialog(screen, words.inviteDirector, element('p', '', words.inviteDirectorHint), ...cards);
  };
  const line = (/** @type {Api['ListedToken']} */ { id, role, name, invitedBy, time }) => {
    const revoke = () => ask(`tokens/${id}`, { method: 'DELETE', token, signal }).then(reload);
    const [label, question] =
      role === 'projector' ? [words.newLink, words.newProjectorLink] : [words.revoke, words.revokeQuestion];
    const notes = [
      words.roles[role],
      when(time, words),
      invitedBy && words.invitedBy(invitedBy),
      id === kept('token id', '') && words.thisDevice,
    ];
    return element(
      'li',
      '',
      row(
        element(
          'span',
          'wide',
          element('bdi', '', name),
          element('small', 'quiet', ` ${notes.filter(Boolean).join(', ')}`),
        ),
        role !== 'reader' &&
          button(
            `revoke ${id}`,
            label,
            () => askFirst(screen, label, revoke, element('p', '', question(name))),
            'small',
          ),
      ),
    );
  };
  const [people, projectors] = [false, true].map((is) => tokens.filter(({ role }) => (role === 'projector') === is));
  redraw(
    main,
    panel(
      null,
      element('ul', 'list', ...people.map(line)),
      button('invite-director', words.inviteDirector, invite, 'primary'),
    ),
    projectors.length > 0 && panel(words.projector, element('ul', 'list', ...projectors.toReversed().map(line))),
  );
};

/**
 * Whoever else has opened a player's link can see her cards.
 * @param {Api['Device'][]} devices
 * @param {Words} words
 */
export function otherDevices(devices, words) {
  const times = devices.filter(({ isThis }) => !isThis).map(({ time }) => when(time, words));
  return (
    times.length > 0 &&
    element(
      'details',
      { class: 'alert', id: 'devices' },
      element('summary', '', words.otherDevices(times.length)),
      element('p', '', words.otherDevicesHint(times.join('; '))),
    )
  );
}
