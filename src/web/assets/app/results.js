// Standings to take away: for Excel, and on paper.
import { download, tournamentPath } from './api.js';
import { button, linkTo, row } from './controls.js';
/** @import { Screen } from './types.d.ts' */

/**
 * @param {Screen} screen
 * @param {string} name the tournament's
 */
export function resultButtons({ words, lang, director }, name) {
  return row(
    button('excel', words.forExcel, () =>
      download(`${name}.xlsx`, tournamentPath(name, `/results?lang=${lang}`), director),
    ),
    linkTo({ print: name, what: 'results' }, words.toPrint),
  );
}

/**
 * @param {Screen} screen
 * @param {number} best how many evenings count, or 0 for all
 */
export function seasonButtons({ words, lang, director }, best) {
  const path = `season/results?lang=${lang}${best ? `&best=${best}` : ''}`;
  const buttons = row(
    button('excel', words.forExcel, () => download(`${words.season}.xlsx`, path, director)),
    button('print', words.print, () => print()),
  );
  buttons.classList.add('screen-only');
  return buttons;
}
