// The house rules, as fields of a form.
import { element } from '../shared/dom.js';
import { field, picker, redraw } from './controls.js';
/** @import { Words } from './types.d.ts' */

/** REGLER.md § 11. The server checks whatever is chosen. */
const PRESETS = {
  standard: {
    målPoeng: 100,
    medByttekort: true,
    minsteBud: 5,
    budvinnerFaktor: 2,
    amerikaner: 'MED_MAKKER',
    vinnerregel: 'BUDLAG',
  },
  traditional: {
    målPoeng: 52,
    medByttekort: false,
    minsteBud: 6,
    budvinnerFaktor: 1,
    amerikaner: 'ALENE_UTEN_TRUMF',
    vinnerregel: 'HØYEST',
  },
};

const presetOf = (/** @type {string | undefined} */ name) =>
  name === 'traditional' ? PRESETS.traditional : PRESETS.standard;

/**
 * @param {Words} words
 * @param {boolean} mayBePaper
 */
export function rulesFields(words, mayBePaper) {
  const [preset, switches] = [
    picker(
      words.preset,
      'preset',
      [
        ['standard', words.standard],
        ['traditional', words.traditional],
      ],
      'standard',
    ),
    element('div', 'stack'),
  ];
  const count = (/** @type {number} */ max, value = 0) => ({
    type: 'number',
    inputmode: 'numeric',
    min: 1,
    max,
    value: value || '',
    required: value > 0 && '',
  });
  const draw = () => {
    const rules = presetOf(preset.querySelector('select')?.value);
    redraw(
      switches,
      field(words.target, 'target', count(10_000, rules.målPoeng)),
      field(words.roundCount, 'rounds', count(10_000)),
      field(words.lowestBid, 'lowest', count(17, rules.minsteBud)),
      picker(words.amerikaner, 'amerikaner', Object.entries(words.amerikaners), rules.amerikaner),
      field(words.withKitty, 'kitty', { type: 'checkbox', checked: rules.medByttekort && '' }),
      field(words.doubled, 'doubled', { type: 'checkbox', checked: rules.budvinnerFaktor === 2 && '' }),
      mayBePaper && field(words.aloneAllowed, 'alone', { type: 'checkbox' }),
      mayBePaper && field(words.jokerTricks, 'tricks', count(20)),
    );
  };
  preset.addEventListener('change', draw);
  draw();
  return [preset, element('details', '', element('summary', '', words.houseRules), switches)];
}

/** @param {Record<string, string>} values */
export function rulesOf({ preset, seats, target, rounds, lowest, amerikaner, kitty, doubled }) {
  return {
    ...presetOf(preset),
    antallSpillere: Number(seats),
    målPoeng: Number(target),
    antallRunder: Number(rounds) || null,
    minsteBud: Number(lowest),
    medByttekort: Boolean(kitty),
    budvinnerFaktor: doubled ? 2 : 1,
    amerikaner,
  };
}

export const houseOf = (/** @type {Record<string, string>} */ { alone, tricks }) => ({
  alone: Boolean(alone),
  tricks: Number(tricks) || null,
});

export const seatsField = (/** @type {string} */ label) =>
  picker(
    label,
    'seats',
    [3, 4, 5, 6].map((count) => [count, String(count)]),
    4,
  );
