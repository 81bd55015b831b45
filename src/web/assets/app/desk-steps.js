// The top of the desk: the one thing that the evening needs next.
import { element } from '../shared/dom.js';
import { download, tournamentPath } from './api.js';
import { recalls, rollTitle, timeLeft } from './board.js';
import { button, field, form, linkTo, row } from './controls.js';
import { callAgainButton } from './desk-mending.js';
import { askFirst } from './dialog.js';
import { resultButtons } from './results.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Desk, RoomBoard } from './types.d.ts' */

/** @param {RoomBoard} board */
export const runningTables = ({ tables }) => Object.values(tables).filter(({ status }) => status === 'running').length;

/**
 * @param {Desk} desk
 * @param {RoomBoard} board
 * @returns {Child[]}
 */
function betweenRounds({ screen, step }, board) {
  const [{ words }, last] = [screen, board.rounds.at(-1)];
  const asking = (
    /** @type {string} */ key,
    /** @type {string} */ title,
    /** @type {string} */ question,
    /** @type {string} */ route,
    body = {},
    look = '',
  ) => button(key, title, () => askFirst(screen, title, () => step(route, body), element('p', '', question)), look);
  const isEnough = board.present >= (board.opening.fill ? 1 : 3);
  const isDecided = board.inFinal;
  return [
    element('h2', '', last ? words.roundOver : words.beforeFirst),
    !isEnough && !isDecided && element('p', '', words.tooFew),
    row(
      isEnough &&
        !isDecided &&
        asking(
          'roll-call',
          words.callRoll(board.rounds.length + 1),
          words.rollQuestion(board.present),
          '/roll-call',
          {},
          'primary',
        ),
      isEnough &&
        last &&
        !isDecided &&
        asking('final', words.callFinal, words.finalQuestion, '/roll-call', { final: true }),
      last && asking('close-tournament', words.closeIt, words.closeQuestion, '/close', {}, isDecided ? 'primary' : ''),
    ),
  ];
}

/**
 * @param {Desk} desk
 * @param {RoomBoard} board
 * @returns {Child[]}
 */
export function nextStep(desk, board) {
  const {
    screen,
    name,
    step,
    screen: { words, director },
  } = desk;
  const { rollCall, rounds } = board;
  if (board.underAppeal) {
    return [
      element('h2', '', words.underAppeal),
      element('p', '', words.closeAgainHint),
      row(button('close-tournament', words.closeAgain, () => step('/close', {}), 'primary')),
    ];
  }
  if (board.cancelled)
    return [element('h2', '', words.calledOff), row(linkTo({ tournament: 'new' }, words.newTournament))];
  if (board.closed) {
    return [
      element('h2', '', words.isClosed),
      row(
        button(
          'evidence',
          words.evidence,
          () => download(`${name}.amlog`, tournamentPath(name, '/log'), director),
          'primary',
        ),
      ),
      resultButtons(screen, name),
    ];
  }
  if (rollCall) {
    const draw = (/** @type {Record<string, string>} */ { dice }) =>
      askFirst(
        screen,
        words.draw,
        () => step('/draw', { outsideValue: dice }),
        element('p', '', words.drawQuestion(dice)),
      );
    return [
      element('h2', '', rollTitle(rollCall, words)),
      ...recalls(board, words),
      rollCall.final && element('p', '', rollCall.players.join(', ')),
      rollCall.byLot.length > 0 && element('p', '', words.goesByLot(rollCall.byLot.join(', '))),
      form(words.draw, draw, field(words.rollDice, 'dice', { required: '', inputmode: 'numeric', maxlength: 200 })),
      row(callAgainButton(desk, board)),
    ];
  }
  if (runningTables(board) === 0) return betweenRounds(desk, board);
  const setTimer = (/** @type {Record<string, string>} */ { minutes }) =>
    step('/timer', { minutes: minutes ? Number(minutes) : null });
  return [
    element(
      'h2',
      '',
      `${rounds.at(-1)?.final ? words.theFinal : words.roundNumber(rounds.length)}. ${words.stillPlaying(runningTables(board))}`,
    ),
    timeLeft(board, words),
    row(
      button('timer', words.setTimer, () =>
        askFirst(
          screen,
          words.setTimer,
          setTimer,
          field(words.minutes, 'minutes', { type: 'number', min: 1, max: 1440, value: 45 }),
        ),
      ),
      linkTo({ print: name, what: 'sheets' }, words.printSheets),
    ),
  ];
}
