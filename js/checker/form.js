// What the player gives: files, the dice that she saw, and how to read a score sheet.
import { element, fill } from '../../src/web/assets/shared/dom.js';
/** @import { Given, Outcome, Words } from './types.d.ts' */

/** More than a phone can hold twice over, and a thousand times an evening. */
const MOST_BYTES = 200e6;
const TYPING_MILLIS = 500;

/**
 * @param {string} label
 * @param {() => void} press
 * @param {Record<string, string>} attributes
 */
export function button(label, press, attributes = {}) {
  const made = element('button', { type: 'button', ...attributes }, label);
  made.addEventListener('click', press);
  return made;
}

/**
 * @param {Given} given changed in place
 * @param {Words} words
 * @param {() => void} changed
 */
function sheetOptions(given, words, changed) {
  const choice = (
    /** @type {'regler' | 'cells'} */ key,
    /** @type {string} */ label,
    /** @type {Record<string, string>} */ names,
  ) => {
    const select = element(
      'select',
      { id: key },
      ...Object.entries(names).map(([value, name]) => element('option', { value }, name)),
    );
    if (given[key]) select.value = String(given[key]);
    select.addEventListener('change', () => {
      Object.assign(given, { [key]: select.selectedIndex > 0 ? select.value : undefined });
      changed();
    });
    return element('label', '', label, select);
  };
  const alone = element('input', { type: 'checkbox', checked: given.alone ? '' : false });
  const tricks = element('input', { type: 'number', min: 1, max: 20, value: given.tricks ?? '' });
  for (const input of [alone, tricks]) {
    input.addEventListener('change', () => {
      Object.assign(given, { alone: alone.checked, tricks: tricks.value ? tricks.valueAsNumber : undefined });
      changed();
    });
  }
  return element(
    'details',
    '',
    element('summary', '', words.sheetOptions),
    choice('regler', words.rules, words.ruleSets),
    choice('cells', words.cells, words.cellKinds),
    element('label', '', alone, ` ${words.alone}`),
    element('label', '', words.trickCount, tricks),
  );
}

/**
 * @param {Given} given changed in place
 * @param {Words} words
 * @param {() => void} changed
 */
export function form(given, words, changed) {
  const [list, trouble] = [
    element('ul', { id: 'files', class: 'spaced', hidden: '' }),
    element('p', { class: 'alert', role: 'alert', hidden: '' }),
  ];

  /** @param {File[]} files */
  async function add(files) {
    const size = [...files.map((file) => file.size), ...given.files.map(({ bytes }) => bytes.length)].reduce(
      (a, b) => a + b,
      0,
    );
    fill(trouble, size > MOST_BYTES && words.tooLarge);
    if (size > MOST_BYTES) return;
    for (const file of files) {
      try {
        const bytes = new Uint8Array(await file.arrayBuffer());
        const isKnown = given.files.some(
          (it) =>
            it.name === file.name &&
            it.bytes.length === bytes.length &&
            it.bytes.every((byte, at) => byte === bytes[at]),
        );
        if (!isKnown) given.files.push({ name: file.name, bytes });
      } catch {
        fill(trouble, words.unreadable(file.name));
      }
    }
    changed();
  }

  const picker = element('input', { id: 'picker', type: 'file', multiple: '', hidden: '' });
  picker.addEventListener('change', () => add([...(picker.files ?? [])]).then(() => (picker.value = '')));

  const dice = element(
    'textarea',
    { id: 'dice', rows: 3, autocapitalize: 'off', autocomplete: 'off', spellcheck: 'false' },
    given.outsideValues.join('\n'),
  );
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let typing;
  dice.addEventListener('input', () => {
    given.outsideValues = dice.value
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    clearTimeout(typing);
    typing = setTimeout(changed, TYPING_MILLIS);
  });

  /** @param {Outcome['files']} sorted */
  function drawFiles(sorted = []) {
    fill(
      list,
      ...given.files.map(({ name }, place) => {
        const remove = () => {
          given.files.splice(place, 1);
          changed();
        };
        const { kind, fault } = sorted[place] ?? {};
        return element(
          'li',
          'line',
          element(
            'span',
            '',
            name,
            kind && element('span', 'quiet', ` · ${words.kinds[kind]}`),
            fault && element('p', 'wrong', `${words.unusable} `, element('span', { lang: 'en' }, fault)),
          ),
          button(words.remove, remove, { 'aria-label': `${words.remove} ${name}` }),
        );
      }),
    );
  }

  const node = element(
    'section',
    'panel',
    element(
      'div',
      { id: 'drop' },
      button(words.choose, () => picker.click(), { class: 'primary' }),
      element('p', 'quiet', words.whatToBring),
      picker,
    ),
    trouble,
    list,
    element('label', '', words.dice, dice, element('span', 'quiet', words.diceHint)),
    sheetOptions(given, words, changed),
  );
  return { node, add, drawFiles };
}
