// The laptop, as the desk sees it: where phones reach it, and its backup.
import { element } from '../shared/dom.js';
import { ask, pause } from './api.js';
import { panel, picker, update } from './controls.js';
import { keep, kept } from './storage.js';
/** @import { Api, Screen } from './types.d.ts' */

const EVERY_MS = 3000;

/**
 * Keeps `place` up to date, until the screen is left.
 * @param {Screen} screen
 * @param {HTMLElement} place
 */
export const followRoom = async ({ words, director: token, signal }, place) => {
  const at = (/** @type {number} */ time) => new Date(time).toLocaleTimeString(words.locale, { timeStyle: 'short' });
  const draw = (/** @type {Api['Room']} */ { address, adapters, reached, backup }) => {
    // The address that phones last got through to. It stops mattering when one reaches the new.
    if (reached !== null) keep('reached', { address, time: Date.now() });
    const before = kept('reached', { address, time: 0 });
    const hasChanged = before.address !== address && Date.now() - before.time < 3_600_000;
    const saved = backup?.time ? words.backedUp(at(backup.time)) : words.noBackup;
    update(place, [address, adapters, reached, hasChanged, saved, backup?.failed], () => {
      const options = (adapters ?? []).map(
        (one) => /** @type {[string, string]} */ ([one.name, `${new URL(one.address).hostname} (${one.name})`]),
      );
      const choice = picker(
        words.network,
        'adapter',
        options,
        adapters?.find((one) => one.address === address)?.name ?? '',
      );
      choice.addEventListener('change', async () =>
        draw(await ask('room', { token, signal, body: { adapter: choice.querySelector('select')?.value } })),
      );
      const contact = reached === null ? words.noPhoneYet : words.phoneThrough(at(reached));
      return [
        panel(
          adapters && words.phones,
          hasChanged && address !== null && element('p', 'alert wrong', words.addressChanged),
          adapters && (address === null ? element('p', 'wrong', words.noNetwork) : element('p', '', contact)),
          options.length > 0 && choice,
          backup?.failed ? element('p', 'wrong', words.backupFailed) : element('p', 'quiet', saved),
        ),
      ];
    });
  };
  for (; ; await pause(EVERY_MS)) draw(await ask('room', { token, signal }));
};
