// The house rules, as fields of a form.
import { element } from '../shared/dom.js';
import { field, picker, valuesOf } from './controls.js';
/** @import { Words } from './types.d.ts' */

/** The fields that each set of rules fills in, from REGLER.md § 11. The server checks whatever is chosen. */
const STANDARD = { target: '100', rounds: '', lowest: '5', amerikaner: 'MED_MAKKER', kitty: 'on', doubled: 'on' };
/** @type {Record<string, typeof STANDARD>} */
const PRESETS = {
  short: { ...STANDARD, rounds: '4' },
  traditional: { target: '52', rounds: '', lowest: '6', amerikaner: 'ALENE_UTEN_TRUMF', kitty: '', doubled: '' },
  standard: STANDARD,
};
/** For three to six seats, without a kitty and with one. No bid can be higher. */
const TRICKS = [
  [17, 13, 10, 8],
  [17, 12, 10, 8],
];

/**
 * @param {Words} words
 * @param {boolean} mayBePaper
 */
export function rulesFields(words, mayBePaper) {
  const option = (/** @type {keyof Words['presets']} */ name) =>
    element(
      'label',
      '',
      element('input', { type: 'radio', name: 'preset', value: name, checked: name === 'standard' && '' }),
      element('b', '', words.presets[name][0]),
      element('small', '', words.presets[name][1]),
    );
  const count = (/** @type {number} */ max, value = '') => ({
    type: 'number',
    inputmode: 'numeric',
    min: 1,
    max,
    value,
    required: Boolean(value) && '',
  });
  return [
    element(
      'div',
      { class: 'presets', role: 'radiogroup', 'aria-label': words.preset },
      option('short'),
      option('traditional'),
      option('standard'),
    ),
    element(
      'details',
      '',
      element('summary', '', words.houseRules),
      element(
        'div',
        'stack',
        field(words.target, 'target', count(10_000, STANDARD.target)),
        field(words.roundCount, 'rounds', count(10_000)),
        field(words.lowestBid, 'lowest', count(17, STANDARD.lowest)),
        picker(words.amerikaner, 'amerikaner', Object.entries(words.amerikaners), STANDARD.amerikaner),
        field(words.withKitty, 'kitty', { type: 'checkbox', checked: '' }),
        field(words.doubled, 'doubled', { type: 'checkbox', checked: '' }),
        mayBePaper && field(words.aloneAllowed, 'alone', { type: 'checkbox' }),
        mayBePaper && field(words.jokerTricks, 'tricks', count(20)),
      ),
    ),
  ];
}

/**
 * Lets a set of rules fill in the fields that still say what the last one did, and bounds the lowest bid by the table's tricks.
 * @param {HTMLFormElement} made
 */
export function followPresets(made) {
  let last = valuesOf(made).preset;
  const follow = () => {
    const values = valuesOf(made);
    for (const [name, value] of Object.entries(PRESETS[values.preset])) {
      const input = /** @type {HTMLInputElement} */ (made.elements.namedItem(name));
      if ((values[name] ?? '') !== PRESETS[last][/** @type {keyof typeof STANDARD} */ (name)]) continue;
      Object.assign(input, input.type === 'checkbox' ? { checked: Boolean(value) } : { value });
    }
    last = values.preset;
    const { seats, kitty, tricks } = valuesOf(made);
    const most = Math.min(TRICKS[Number(Boolean(kitty))][Number(seats) - 3], Number(tricks) || Infinity);
    /** @type {HTMLInputElement} */ (made.elements.namedItem('lowest')).max = String(most);
  };
  made.addEventListener('change', follow);
  made.addEventListener('restored', () => {
    last = valuesOf(made).preset;
    follow();
  });
  follow();
  return made;
}

/** @param {Record<string, string>} values */
export function rulesOf(
  { preset, seats, target, rounds, lowest, amerikaner, kitty, doubled } = { ...STANDARD, seats: '4' },
) {
  return {
    antallSpillere: Number(seats),
    målPoeng: Number(target),
    antallRunder: Number(rounds) || null,
    minsteBud: Number(lowest),
    medByttekort: Boolean(kitty),
    budvinnerFaktor: doubled ? 2 : 1,
    amerikaner,
    vinnerregel: preset === 'traditional' ? 'HØYEST' : 'BUDLAG',
  };
}

export const houseOf = (/** @type {Record<string, string>} */ { alone, tricks, confirm }) => ({
  alone: Boolean(alone),
  tricks: Number(tricks) || null,
  confirm: Boolean(confirm),
});

export const seatsField = (/** @type {string} */ label) =>
  picker(
    label,
    'seats',
    [3, 4, 5, 6].map((count) => [count, String(count)]),
    4,
  );
