// The phone as her witness. All that it knows is stored before anything is sent, and read anew each time, since she may have two tabs.

import { Phone } from '../witness/phone.js';
import { signerOf } from '../witness/signer.js';
import { Refusal, ask, pause, tournamentPath, unlessLeft } from './api.js';
import { followBoard } from './board.js';
import { isStored, keep, kept } from './storage.js';
/** @import { Signer, WitnessState } from '../witness/types.d.ts' */
/** @import { PlayerBoard, Witness } from './types.d.ts' */

const MOST_KEPT = 30;
const [IN_A_DRAW_MS, LONGEST_DRAW_MS, STALLED_MS] = [150, 5000, 1500];

/** @type {Promise<Signer | null> | undefined} */
let loading;

/** @returns {Promise<Signer | null>} null in a browser that has WebAssembly turned off */
async function loadSigner() {
  for (; typeof WebAssembly === 'object'; await pause(1000)) {
    const bytes = await fetch('assets/signer.wasm')
      .then((answer) => (answer.ok ? answer.arrayBuffer() : null))
      .catch(() => null);
    if (bytes)
      return WebAssembly.instantiate(bytes).then(
        ({ instance }) => signerOf(instance.exports),
        () => null,
      );
  }
  return null;
}

/** Each one's id, title and time, the newest first. */
export const keptWitnesses = () => kept('witnesses', /** @type {[string, string, number][]} */ ([]));

/** All tokens of one table or evening begin alike. */
export const witnessId = (/** @type {string} */ token) => token.slice(0, 32);

/**
 * It is null where a key would be lost at the next reload, and lock her out of her own seat.
 * @param {string} id
 * @returns {Promise<Witness | null>}
 */
export const witnessOf = async (id) => {
  const [signer, key] = [await (loading ??= loadSigner()), `witness ${id}`];
  if (!signer) return null;
  const stored = () => kept(key, /** @type {WitnessState | null} */ (null));
  const phone = new Phone(signer, stored() ?? crypto.getRandomValues(new Uint8Array(32)));
  /** @type {Witness} */
  const use = (work) => {
    phone.state = stored() ?? phone.state;
    const answer = work(phone);
    keep(key, phone.state);
    return answer;
  };
  use(() => {});
  return isStored(key) ? use : null;
};

/**
 * Lists a witness on the home screen, and forgets the oldest.
 * @param {string} id
 * @param {string} title
 */
export function listWitness(id, title) {
  const all = [[id, title, Date.now()], ...keptWitnesses().filter(([own]) => own !== id)];
  all.splice(MOST_KEPT).forEach(([old]) => keep(`witness ${old}`, null));
  keep('witnesses', all);
}

/**
 * Takes a seat with a new key, whose witness then belongs to that table.
 * @template {{ token: string }} Seated
 * @param {string} purpose the same at each try, which then has the same key
 * @param {(key: string | undefined) => Promise<Seated>} join
 */
export const joinWithKey = async (purpose, join) => {
  const seated = await join((await witnessOf(purpose))?.((phone) => phone.key));
  const key = `witness ${witnessId(seated.token)}`;
  keep(key, kept(key, null) ?? kept(`witness ${purpose}`, null));
  return seated;
};

/** @param {unknown} error */
export function unlessRefused(error) {
  if (!(error instanceof Refusal)) throw error;
}

/**
 * Takes part in a draw until it is made, and fetches what the club has signed of earlier ones.
 * @param {Witness} witness
 * @param {string} path
 * @param {string} token
 * @param {AbortSignal} signal
 */
export const contribute = async (witness, path, token, signal) => {
  for (let [last, repeats] = ['', 0]; ;) {
    const body = witness((phone) => phone.chance());
    repeats = JSON.stringify(body) === last ? repeats + 1 : 0;
    if (repeats > 0) await pause(repeats * IN_A_DRAW_MS < LONGEST_DRAW_MS ? IN_A_DRAW_MS : STALLED_MS);
    last = JSON.stringify(body);
    const answer = await ask(path, { token, signal, body }).catch(unlessRefused);
    if (!answer || !witness((phone) => phone.hear(answer))) return;
  }
};

/**
 * Follows a player's board, gives the evening her key, and takes part in each draw.
 * @param {Witness | null} witness
 * @param {string} name
 * @param {string} token
 * @param {AbortSignal} signal
 * @param {(board: PlayerBoard) => void} draw
 */
export function followAsWitness(witness, name, token, signal, draw) {
  let [heard, isBusy, keyed] = [-1, false, false];
  /** @param {PlayerBoard} board */
  async function attend({ own, notes, gathering, closed, takesPhones }) {
    const needsKey = own.key === null && takesPhones && !closed && !keyed;
    if (!witness || isBusy || !(needsKey || gathering || notes !== heard)) return;
    isBusy = true;
    const body = { key: witness((phone) => phone.key) };
    if (needsKey) await ask(tournamentPath(name, '/key'), { token, signal, body }).catch(unlessRefused);
    await contribute(witness, tournamentPath(name, '/chance'), token, signal);
    [heard, isBusy, keyed] = [notes, false, true];
    following.refresh();
  }
  const following = followBoard(name, token, signal, (/** @type {PlayerBoard} */ board) => {
    attend(board).catch(unlessLeft);
    draw(board);
  });
  return following;
}
