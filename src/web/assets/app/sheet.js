// The score sheet of a table with real cards.
import { element } from '../shared/dom.js';
import { scoreTable } from '../shared/scores.js';
import { number } from '../shared/words.js';
import { ask, gamePath } from './api.js';
import { button, panel, row, update } from './controls.js';
import { askFirst, askWhy, showDialog } from './dialog.js';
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
 * A player's round goes to the table. A director's next round has the same checks, and her correction is a ruling.
 * @param {Screen} screen
 * @param {Feed} feed
 * @param {{ number: number, row: SheetRow }} motion
 * @param {() => void} done
 */
async function submit(screen, feed, motion, done = () => {}) {
  const { words, params } = screen;
  const [appeal, isNext] = [params.has('appeal'), motion.number > (feed.scene.now.sheet?.rounds.length ?? 0)];
  // The table may write on while she says why.
  const { revision } = feed.scene.now;
  if (feed.scene.seat === null && (appeal || !isNext))
    return decide(
      screen,
      words.ruleRound(motion.number),
      gamePath(feed.game, '/rulings'),
      () => ({ round: motion, appeal, revision }),
      {
        fields: [appeal && element('p', 'alert', words.appealHint)],
        then: done,
      },
    );
  if (await feed.send('sheet', feed.scene.seat === null ? { write: motion.row } : { propose: motion })) done();
  return undefined;
}

/**
 * It starts from the row as it stands, and is refused if that changes while it is open.
 * @param {Screen} screen
 * @param {Feed} feed
 * @param {Sheet} sheet
 * @param {number} round
 */
function correct(screen, feed, sheet, round, start = sheet.rounds[round - 1].row) {
  const { words } = screen;
  const rowOf = (/** @type {Sheet | null | undefined} */ one) => JSON.stringify(one?.rounds[round - 1]?.row);
  const trouble = element('p', { class: 'wrong', role: 'alert' });
  const send = async (/** @type {SheetRow} */ row) => {
    const isStale = rowOf(feed.scene.now.sheet) !== rowOf(sheet);
    if (!isStale) await submit(screen, feed, { number: round, row }, () => dialog.close());
    trouble.textContent = isStale ? words.changedMeanwhile : (document.getElementById('hint')?.textContent ?? '');
    dialog.scrollTo(0, 0);
  };
  const was = element('p', 'quiet', `${words.wasWritten(feed.scene.told?.[round - 1] ?? '')}. ${words.tapToChange}`);
  const dialog = showDialog(
    screen,
    words.correctRound(round),
    trouble,
    was,
    roundForm(sheet, feed.scene.names, words, send, start),
  );
}

/**
 * @param {Feed} feed
 * @param {NonNullable<Sheet['proposal']>} proposal
 * @param {Words} words
 */
function proposalPanel(feed, { seat: proposer, motion, points }, words) {
  const { seat, names, proposed, told } = feed.scene;
  const was = motion !== 'stop' && told?.[motion.number - 1];
  const dispute = (/** @type {string} */ label) => button('dispute', label, () => feed.send('sheet', { dispute: '' }));
  return element(
    'section',
    'panel proposal',
    element('h2', '', (was ? words.proposesCorrection : words.proposes)(names[proposer])),
    element('p', 'sentence', proposed),
    was && element('p', 'quiet', words.wasWritten(was)),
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
 * @param {(round: number) => HTMLElement} formFor
 * @returns {Child[]}
 */
function drawSheet(screen, feed, sheet, formFor) {
  const { words } = screen;
  const {
    seat,
    names,
    told,
    adjustments,
    isDrawn,
    disputed,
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
          (isDirector || (!ruled && !sheet.proposal)) &&
          button(`correct ${place + 1}`, words.correct, () => correct(screen, feed, sheet, place + 1), 'small'),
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
  const refused = disputed?.motion !== 'stop' && disputed?.motion;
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
    disputed &&
      element('p', { class: 'alert', role: 'status' }, `${words.wasDisputed(names[disputed.by])} ${words.tapToChange}`),
    refused &&
      refused.number < next &&
      button(
        'again-correct',
        words.correctRound(refused.number),
        () => correct(screen, feed, sheet, refused.number, refused.row),
        'large',
      ),
    // The round that was just written, in sight of whoever wrote it.
    isOpen &&
      next > 1 &&
      element(
        'div',
        { class: 'row quiet', role: 'status' },
        element('span', 'wide', `${words.roundNumber(next - 1)}: ${told?.at(-1)}`),
        (isDirector || !sheet.rounds[next - 2].ruled) &&
          button('correct-last', words.correct, () => correct(screen, feed, sheet, next - 1), 'small'),
      ),
    isOpen && panel(words.roundNumber(next), formFor(next)),
    panel(
      words.newSheet,
      rows.length > 0 ? scoreTable(names, rows.toReversed(), words) : element('p', 'quiet', words.noRounds),
    ),
    isOpen &&
      seat !== null &&
      !isDrawn &&
      button('stop', words.stopGame, () =>
        askFirst(screen, words.stopGame, () => feed.send('sheet', { propose: 'stop' })),
      ),
  ];
}

/**
 * The form of the next round keeps its answers while the rest is drawn again, and belongs to that round alone.
 * @param {Screen} screen
 */
export function liveSheet(screen) {
  const node = element('div', 'stack');
  let [formOf, form] = ['', node];

  /** @param {Feed} feed */
  function show(feed) {
    const { now, names, adjustments, disputed } = feed.scene;
    const { sheet } = now;
    if (!sheet) return;
    const formFor = (/** @type {number} */ number) => {
      const refused =
        disputed?.motion !== 'stop' && disputed?.motion.number === number ? disputed.motion.row : undefined;
      const key = JSON.stringify([number, names, refused]);
      if (key !== formOf)
        form = roundForm(
          sheet,
          names,
          screen.words,
          (row) => submit(screen, feed, { number, row }),
          refused,
          refused ? '' : `${feed.game} ${number}`,
        );
      formOf = key;
      return form;
    };
    // A row that has been sent is not to be offered again, unless it comes back.
    if (sheet.proposal?.seat === feed.scene.seat) formOf = '';
    update(node, [now.revision, names, adjustments], () => {
      if (sheet.proposal || disputed) scrollTo(0, 0);
      return drawSheet(screen, feed, sheet, formFor);
    });
  }

  return { nodes: [node], show };
}
