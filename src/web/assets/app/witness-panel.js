// What her witness has to tell her, and the one file that she saves.

import { element } from '../shared/dom.js';
import { saveFile, tryToFetch } from './api.js';
import { button, panel, row } from './controls.js';
import { showDialog } from './dialog.js';
import { keptWitnesses, witnessOf } from './witness.js';
/** @import { WitnessedRound } from '../witness/types.d.ts' */
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Screen, Witness, Words } from './types.d.ts' */

/**
 * By its path and the phone's last note, since older evidence would seem cut short. It is fetched as soon as there is any, since the laptop may be off by the time that she saves it.
 * @type {Map<string, Uint8Array | undefined>}
 */
const evidence = new Map();

/**
 * @param {Screen} screen
 * @param {Witness} witness
 * @param {string} name
 * @param {{ path: string, token: string } | null} published where the evidence is, once it is over
 */
export function saveButton(screen, witness, name, published, look = '') {
  const { words } = screen;
  const age = () => `${published?.path} ${witness((phone) => phone.state.seen.views.at(-1))}`;
  const fetchEvidence = async () => {
    if (!published) return undefined;
    const asked = age();
    evidence.set(asked, (await tryToFetch(published.path, published.token)) ?? evidence.get(asked));
    return evidence.get(age());
  };
  if (published && !evidence.get(age())) fetchEvidence();
  const save = async () => {
    const bytes = await fetchEvidence();
    saveFile(
      `${name}-${words.witnessFile}.amlog`,
      witness((phone) => phone.file(bytes)),
    );
    showDialog(
      screen,
      words.saved,
      element('p', '', bytes ? words.savedWhole : words.savedOwnPart),
      element('p', 'quiet', words.whereChecker),
    );
  };
  return button('witness', words.saveWitness, save, look);
}

/**
 * What she must not miss.
 * @param {Witness | null} witness
 * @param {Words} words
 * @param {boolean} withDraw whether to tell of the last draw too
 * @returns {string[]}
 */
export function warnings(witness, words, withDraw = true) {
  if (!witness) return [words.noWitness];
  const [doubts, last] = witness((phone) => /** @type {const} */ ([phone.doubts, phone.rounds().at(-1)]));
  const isWronged = withDraw && (last?.part === 'left-out' || last?.part === 'lost');
  return [
    ...(doubts > 0 ? [words.contradiction] : []),
    ...(isWronged ? [`${words.parts[last.part]} ${words.sayIt}`] : []),
  ];
}

/**
 * @param {Witness} witness
 * @param {WitnessedRound} round
 * @param {Words} words
 * @param {() => void} answered
 */
export function diceQuestion(witness, { round, dice }, words, answered) {
  const answer = (/** @type {boolean} */ agrees) => () => {
    witness((phone) => phone.confirmDice(round, agrees));
    answered();
  };
  return panel(
    `${words.roundNumber(round)}: ${[...dice].join(' ')}`,
    element('p', '', words.sawDice),
    row(
      button(`dice yes ${round}`, words.yes, answer(true), 'wide'),
      button(`dice no ${round}`, words.noOrUnseen, answer(false), 'wide'),
    ),
  );
}

/**
 * @param {WitnessedRound[]} rounds
 * @param {Words} words
 * @param {Child} save
 */
export function witnessPanel(rounds, words, save) {
  const line = (/** @type {WitnessedRound} */ { round, dice, agrees, part }) =>
    element(
      'li',
      '',
      element('b', '', `${words.roundNumber(round)}. `),
      dice ? words.fromDice(dice, agrees ? '✓' : '') : words.parts[part],
    );
  return panel(
    words.proof,
    element('ul', 'list', ...rounds.map(line)),
    rounds.some(({ dice, part }) => !dice && part === 'absent') && element('p', 'quiet', words.lostWitness),
    element('p', 'quiet', words.proofHint),
    save,
  );
}

/**
 * They can be saved from here when their links no longer work.
 * @param {Screen} screen
 */
export function keptWitnessPanel(screen) {
  const { words } = screen;
  const line = (/** @type {[string, string, number]} */ [id, title, time]) => {
    const item = element(
      'li',
      'row',
      element('span', 'wide wrapped', `${title}, ${new Date(time).toLocaleDateString(words.locale)}`),
    );
    witnessOf(id).then((witness) => witness && item.append(saveButton(screen, witness, title, null, 'small')));
    return item;
  };
  const [list, made] = [element('ul', 'list'), element('details', 'panel', element('summary', '', words.keptProofs))];
  made.append(list);
  made.addEventListener('toggle', () => list.replaceChildren(...keptWitnesses().map(line)), { once: true });
  return keptWitnesses().length > 0 && made;
}
