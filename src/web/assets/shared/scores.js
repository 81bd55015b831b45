// The score table: for each round, what happened and what it did to the totals.
import { classes, element, nameTag } from './dom.js';
import { number } from './words.js';
/** @import { ScoreRow, Words } from './types.d.ts' */

/**
 * @param {string[]} names
 * @param {ScoreRow[]} rows
 * @param {Words} words
 */
export function scoreTable(names, rows, words) {
  const table = element(
    'table',
    'scores',
    element(
      'thead',
      '',
      element(
        'tr',
        '',
        element('th', { scope: 'col' }, element('span', 'unseen', words.round)),
        ...names.map((name, seat) => element('th', { scope: 'col' }, nameTag(seat, name))),
      ),
    ),
  );
  for (const { label, told, points, totals } of rows) {
    const figures = points?.map((change, seat) =>
      element(
        'td',
        '',
        element('b', '', number(totals[seat], words)),
        ' ',
        element('small', classes(change < 0 && 'loss'), number(change, words, { signDisplay: 'always' })),
      ),
    );
    table.append(
      element(
        'tbody',
        '',
        element(
          'tr',
          '',
          element('th', { scope: 'rowgroup', rowspan: figures ? 2 : 1 }, label),
          element('td', { class: 'told', colspan: names.length }, ...told),
        ),
        figures && element('tr', '', ...figures),
      ),
    );
  }
  return table;
}
