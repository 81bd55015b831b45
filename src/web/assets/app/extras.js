// What a table has beside its cards: the score, the settings, the rules and the proof.
import { element } from '../shared/dom.js';
import { scorePlot } from '../shared/plot.js';
import { scoreTable } from '../shared/scores.js';
import { gamePath } from './api.js';
import { button, choice, field, group, linkTo, redraw, row } from './controls.js';
import { askFirst, showDialog } from './dialog.js';
import { PACES } from './feed.js';
import { reportAddress } from './server.js';
import { keep, kept } from './storage.js';
import { saveButton } from './witness-panel.js';
/** @import { ScoreRow } from '../shared/types.d.ts' */
/** @import { Feed, ScoredRound, Screen, Words } from './types.d.ts' */

/**
 * @param {ScoredRound} round
 * @param {Words} words
 * @returns {ScoreRow}
 */
export function scoreRow({ round, text, made, points, totals }, words) {
  return {
    label: String(round),
    told: [text, element('small', made ? 'badge' : 'badge wrong', made ? words.made : words.failed)],
    points,
    totals,
  };
}

/**
 * The rounds that the page has come to, so that none is told before its last card is shown.
 * @param {Feed} feed
 */
export function shownRounds({ rounds, frame: { view } }) {
  return rounds.filter(({ round }) => round <= view.rundeNr + Number(['RUNDE_SLUTT', 'FERDIG'].includes(view.fase)));
}

/**
 * @param {Screen} screen
 * @param {Feed} feed
 */
export function showScore(screen, feed) {
  const [{ words }, { names, adjustments }, rounds] = [screen, feed.scene, shownRounds(feed)];
  const rows = rounds.map((round) => scoreRow(round, words));
  const totals = feed.frame.view.totalPoeng.map((total, seat) => total + adjustments[seat]);
  if (adjustments.some(Boolean)) rows.push({ label: '±', told: [words.adjusted], points: adjustments, totals });
  showDialog(
    screen,
    words.score,
    rounds.length > 0 && scorePlot(names, rounds, words),
    rows.length > 0 ? scoreTable(names, rows, words) : element('p', '', words.noRounds),
  );
}

/**
 * @param {Screen} screen
 * @param {Feed} feed
 */
export function showMenu(screen, feed) {
  const [{ words }, { game, scene }] = [screen, feed];
  const paces = element('div');
  const drawPaces = () =>
    redraw(
      paces,
      group(
        words.pace,
        /** @type {(keyof typeof PACES)[]} */ (Object.keys(PACES)).map((pace) =>
          choice(pace, words.paces[pace], kept('pace', 'normal') === pace, () => {
            keep('pace', pace);
            drawPaces();
          }),
        ),
      ),
    );
  drawPaces();

  const setting = (/** @type {string} */ label, /** @type {string} */ key, /** @type {boolean} */ usual) => {
    const made = field(label, key, { type: 'checkbox', checked: kept(key, usual) && '' });
    made.addEventListener('change', () => keep(key, made.querySelector('input')?.checked));
    return made;
  };
  const asking = (
    /** @type {'leave' | 'stop'} */ route,
    /** @type {string} */ title,
    /** @type {string} */ hint,
    body = {},
  ) =>
    button(route, title, () => {
      dialog.close();
      askFirst(screen, title, () => feed.wish(route, body), element('p', '', hint));
    });
  const { seat, bots, isDrawn, now } = scene;
  const isFree = seat !== null && !bots[seat] && !isDrawn && !now.sheet && now.status === 'running';
  const dialog = showDialog(
    screen,
    words.menu,
    ...(now.sheet
      ? []
      : [
          setting(words.oneTap, 'one tap', false),
          setting(words.sound, 'sound', true),
          element('h3', '', words.pace),
          paces,
        ]),
    row(
      isFree && bots.filter((isBot) => !isBot).length > 1 && asking('leave', words.leave, words.leaveHint),
      isFree && asking('stop', words.proposeStop, words.stopHint, { stop: true }),
      screen.director && !isDrawn && linkTo({ invite: game }, words.invite),
    ),
    element('h3', '', words.rules),
    element('p', 'quiet', scene.houseRules),
    element('ol', '', ...scene.rulesInBrief.map((sentence) => element('li', '', sentence))),
    ...(feed.witness
      ? [element('h3', '', words.proof), element('p', 'quiet', words.proofHint), proofButton(screen, feed)]
      : []),
  );
}

/**
 * At an evening's table it saves what the phone has seen of the evening so far.
 * @param {Screen} screen
 * @param {Feed} feed
 */
export function proofButton(screen, { witness, game, token, scene }) {
  const player = screen.params.get('player');
  const published = player === null && scene.now.status !== 'running' ? { path: gamePath(game, '/file'), token } : null;
  return witness && saveButton(screen, witness, player ?? game, published);
}

/**
 * The report is a page of its own, and gets the token through this tab's storage.
 * @param {string} game
 * @param {string} token
 * @param {number} [step] the move that it opens at
 */
export function openReport(game, token, step) {
  sessionStorage.setItem(`amerikaner report ${game}`, token);
  sessionStorage.setItem(`amerikaner report back ${game}`, location.href);
  location.assign(reportAddress(game) + (step === undefined ? '' : `#step=${step}`));
}
