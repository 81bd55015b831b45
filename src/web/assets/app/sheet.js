// The score sheet of a table with real cards.
import { element } from '../shared/dom.js';
import { scoreTable } from '../shared/scores.js';
import { number } from '../shared/words.js';
import { ask, gamePath } from './api.js';
import { button, panel, row } from './controls.js';
import { askWhy, showDialog } from './dialog.js';
import { roundForm } from './sheet-form.js';
import { randomId } from './storage.js';
/** @import { Child, ScoreRow } from '../shared/types.d.ts' */
/** @import { Feed, Screen, Sheet, SheetRow, Words } from './types.d.ts' */

/**
 * Asks who decides and why, and sends a director's decision about a game.
 * @param {Screen} screen
 * @param {string} title
 * @param {string} path
 * @param {(values: Record<string, string>) => object} body
 * @param {{ method?: string, fields?: Child[], then?: (answer: any, values: Record<string, string>) => unknown }} more
 */
export function decide(screen, title, path, body, { method, fields = [], then } = {}) {
  const { director: token } = screen;
  const send = async (/** @type {Record<string, string>} */ values) => {
    const { why } = values;
    const answer = await ask(path, { method, token, body: { ...body(values), why, commandId: randomId() } });
    then?.(answer, values);
  };
  askWhy(screen, title, send, ...fields);
}

/**
 * A player proposes the round to the table, and the director rules it.
 * @param {Screen} screen
 * @param {Feed} feed
 * @param {Sheet} sheet
 * @param {number} round
 */
function enter(screen, feed, sheet, round) {
  const title = (round > sheet.rounds.length ? screen.words.enterRound : screen.words.correctRound)(round);
  const trouble = element('p', { class: 'wrong', role: 'alert' });
  const send = async (/** @type {SheetRow} */ written) => {
    const motion = { number: round, row: written };
    const appeal = screen.params.has('appeal');
    if (feed.scene.seat === null)
      decide(screen, title, gamePath(feed.game, '/rulings'), () => ({ round: motion, appeal }), {
        fields: [appeal && element('p', 'alert', screen.words.appealHint)],
        then: () => dialog.close(),
      });
    else if (await feed.send('sheet', { propose: motion })) dialog.close();
    else trouble.textContent = document.getElementById('hint')?.textContent ?? '';
  };
  const dialog = showDialog(screen, title, roundForm(sheet, feed.scene.names, screen.words, send), trouble);
}

/**
 * @param {Feed} feed
 * @param {NonNullable<Sheet['proposal']>} proposal
 * @param {Words} words
 */
function proposalPanel(feed, { seat: proposer, motion, points }, words) {
  const { seat, names, proposed } = feed.scene;
  const dispute = (/** @type {string} */ label) => button('dispute', label, () => feed.send('sheet', { dispute: '' }));
  return element(
    'section',
    'panel proposal',
    element('h2', '', words.proposes(names[proposer])),
    element('p', 'sentence', proposed),
    points &&
      element(
        'p',
        '',
        `${words.points}: ${points.map((change, place) => `${names[place]} ${number(change, words, { signDisplay: 'always' })}`).join(', ')}`,
      ),
    seat === proposer && row(element('span', 'wide quiet', words.awaitsOther), dispute(words.withdrawIt)),
    seat !== proposer &&
      seat !== null &&
      row(
        button('confirm', words.confirm, () => feed.send('sheet', { confirm: motion }), 'primary'),
        dispute(words.dispute),
      ),
  );
}

/**
 * @param {Screen} screen
 * @param {Feed} feed
 * @param {Sheet} sheet
 * @returns {Child[]}
 */
export function drawSheet(screen, feed, sheet) {
  const { words } = screen;
  const {
    seat,
    names,
    told,
    adjustments,
    isDrawn,
    now: {
      status,
      visning: { totalPoeng: totals },
    },
  } = feed.scene;
  const isDirector = feed.token === screen.director;
  const mayWrite = (seat !== null || isDirector) && status !== 'voided' && status !== 'abandoned';
  /** @type {ScoreRow[]} */
  const rows = sheet.rounds.map(({ points, totals: after, made, ruled, counts }, place) => ({
    label: String(place + 1),
    told: [
      element(
        'div',
        'row',
        element(
          'span',
          'wide',
          told?.[place],
          made !== null && element('small', made ? 'badge' : 'badge wrong', made ? words.made : words.failed),
          ruled && element('small', 'badge', words.byRuling),
          !counts && element('small', 'badge wrong', words.notCounted),
        ),
        mayWrite &&
          (isDirector || !ruled) &&
          button(`correct ${place + 1}`, words.correct, () => enter(screen, feed, sheet, place + 1), 'small'),
      ),
    ],
    points: counts ? points : null,
    totals: after,
  }));
  if (sheet.carried.some(Boolean))
    rows.unshift({ label: '–', told: [words.carried], points: sheet.carried, totals: sheet.carried });
  if (adjustments.some(Boolean))
    rows.push({
      label: '±',
      told: [words.adjusted],
      points: adjustments,
      totals: totals.map((total, place) => total + adjustments[place]),
    });
  const next = sheet.rounds.length + 1;
  const isOpen = mayWrite && status === 'running' && (!sheet.proposal || isDirector);
  return [
    element(
      'ul',
      'totals',
      ...names.map((name, place) =>
        element(
          'li',
          `seat-${place}`,
          element('bdi', '', name),
          element('b', '', number(totals[place] + adjustments[place], words)),
        ),
      ),
    ),
    sheet.proposal && proposalPanel(feed, sheet.proposal, words),
    isOpen && button('enter', words.enterRound(next), () => enter(screen, feed, sheet, next), 'primary large'),
    panel(words.newSheet, rows.length > 0 ? scoreTable(names, rows, words) : element('p', 'quiet', words.noRounds)),
    isOpen &&
      seat !== null &&
      !isDrawn &&
      button('stop', words.stopGame, () => feed.send('sheet', { propose: 'stop' })),
  ];
}
