// The top of the desk: the one thing that the evening needs next.
import { element } from '../shared/dom.js';
import { Refusal, download, tournamentPath } from './api.js';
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
 * If a value is missing the roll is called all the same, and the desk then asks for dice.
 * @param {Desk} desk
 * @param {RoomBoard} board
 * @param {object} how
 */
const drawFromPhones = ({ step }, { rounds }, how = {}) =>
  step('/draw', { round: rounds.length + 1, ...how }).catch((error) => {
    if (!(error instanceof Refusal && error.reason === 'needs-dice')) throw error;
  });

/**
 * @param {Desk} desk
 * @param {string} key
 * @param {string} title
 * @param {string} question
 * @param {() => Promise<unknown>} act
 */
function asking({ screen }, key, title, question, act, look = '') {
  const open = () => {
    const said = element('p', { role: 'status' }, question);
    const work = () => {
      if (key.startsWith('draw')) said.textContent = screen.words.drawing;
      return act().finally(() => (said.textContent = question));
    };
    askFirst(screen, title, work, said);
  };
  return button(key, title, open, look);
}

/**
 * @param {Desk} desk
 * @param {RoomBoard} board
 * @returns {Child[]}
 */
function betweenRounds(desk, board) {
  const [
    {
      screen: { words },
      step,
    },
    { present, rounds, inFinal, takesPhones },
  ] = [desk, board];
  const [next, isEnough] = [rounds.length + 1, present >= (board.opening.fill ? 1 : 3)];
  const goesOn = isEnough && !inFinal;
  const withDice = row(
    asking(
      desk,
      'roll-call',
      words.callRoll(next),
      words.rollQuestion(present),
      () => step('/roll-call', {}),
      takesPhones ? '' : 'primary',
    ),
    next > 1 && asking(desk, 'final', words.callFinal, words.finalQuestion, () => step('/roll-call', { final: true })),
  );
  return [
    element('h2', '', next > 1 ? words.roundOver : words.beforeFirst),
    !isEnough && !inFinal && element('p', '', words.tooFew),
    row(
      goesOn &&
        takesPhones &&
        asking(
          desk,
          'draw',
          words.drawRound(next),
          words.drawHint(present),
          () => drawFromPhones(desk, board),
          'primary',
        ),
      goesOn &&
        takesPhones &&
        next > 1 &&
        asking(desk, 'draw-final', words.drawFinal, `${words.finalQuestion} ${words.drawHint(present)}`, () =>
          drawFromPhones(desk, board, { final: true }),
        ),
      next > 1 &&
        asking(
          desk,
          'close-tournament',
          words.closeIt,
          words.closeQuestion,
          () => step('/close', {}),
          inFinal ? 'primary' : '',
        ),
    ),
    goesOn && (takesPhones ? element('details', '', element('summary', '', words.withDice), withDice) : withDice),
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
  // Another director is drawing, or the server stopped in the middle of it.
  if (rollCall && !rollCall.needsDice)
    return [element('h2', '', words.drawing), row(button('draw', words.draw, () => drawFromPhones(desk, board)))];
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
      rollCall.missing.length > 0 && element('p', 'alert', words.noValueFrom(rollCall.missing.join(', '))),
      form(words.draw, draw, field(words.rollDice, 'dice', { required: '', inputmode: 'numeric', maxlength: 200 })),
      row(
        board.takesPhones &&
          asking(desk, 'draw-again', words.askAgain, words.askAgainHint, () =>
            drawFromPhones(desk, board, { again: true }),
          ),
        callAgainButton(desk, board),
      ),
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
