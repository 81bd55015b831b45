// A player's phone as her witness: it keeps what it saw first, whatever the server says later.
import { element } from '../shared/dom.js';
import { saveFile } from './api.js';
import { commitmentText, fingerprint } from './board.js';
import { button, panel } from './controls.js';
import { keep, kept } from './storage.js';
/** @import { Board, Seen, Words } from './types.d.ts' */

/**
 * Takes note of what is new, and says whether the board contradicts what was seen before. It goes by
 * the tournament's name, so that another commitment under that name is noticed too.
 * @param {Board} board
 */
export function witness({ opening, signedHeads, outsideValues, recalled }) {
  /** @type {Seen} */
  const seen = kept(`seen ${opening.name}`, { opening, heads: {}, values: [] });
  for (const { round, signedHead } of recalled) if (seen.heads[round]?.note === signedHead) delete seen.heads[round];
  const isContradicted =
    seen.opening.hash !== opening.hash ||
    seen.values.some((value, place) => value !== outsideValues[place]) ||
    Object.entries(seen.heads).some(([round, { note }]) => ![note, null].includes(signedHeads[Number(round) - 1]));
  if (!isContradicted) {
    signedHeads.forEach((note, place) => {
      if (note) seen.heads[place + 1] ??= { note, beforeDice: place === outsideValues.length };
    });
    keep(`seen ${opening.name}`, Object.assign(seen, { values: outsideValues }));
  }
  return { seen, isContradicted };
}

/**
 * @param {Seen} seen
 * @param {Words} words
 */
export function witnessPanel({ opening, heads, values }, words) {
  const rounds = [...new Set([...values.map((_, place) => String(place + 1)), ...Object.keys(heads)])];
  const line = (/** @type {string} */ round) =>
    element(
      'li',
      'row',
      element(
        'span',
        'wide',
        `${words.roundNumber(round)}. ${words.dice}: `,
        element('b', '', values[Number(round) - 1] ?? '…'),
        heads[round]?.beforeDice === false &&
          element('small', 'quiet', ` (${words.signedHead.toLowerCase()} ${words.afterDice})`),
      ),
      heads[round] &&
        button(`head ${round}`, words.signedHead, () => saveFile(`round-${round}.txt`, heads[round].note)),
    );
  const quoted = (/** @type {string} */ text) => (/^[\w.,-]+$/.test(text) ? text : `'${text.replaceAll("'", '')}'`);
  const command = [
    'amerikaner-replay verify',
    quoted(`${opening.name}.amlog`),
    '--commitment commitment.json',
    ...values.map((value) => `--outside-value ${quoted(value)}`),
    ...Object.keys(heads).map((round) => `--signed-head round-${round}.txt`),
  ];
  return panel(
    words.witnessed,
    element('p', 'quiet', words.witnessHint),
    element(
      'div',
      'row',
      element('span', 'wide', fingerprint(opening.hash.slice(0, 16))),
      button('commitment', words.commitment, () => saveFile('commitment.json', commitmentText(opening))),
    ),
    element('ul', 'stack', ...rounds.map(line)),
    values.length > 0 && element('code', { id: 'command' }, command.join(' ')),
  );
}
