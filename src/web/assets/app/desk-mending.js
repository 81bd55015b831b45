// The mistakes that are about more than one table.
import { element } from '../shared/dom.js';
import { labelled } from './board.js';
import { address, button, field, picker, row } from './controls.js';
import { askFirst, askWhy } from './dialog.js';
/** @import { Desk, RoomBoard } from './types.d.ts' */

/** @param {RoomBoard} board */
export const hasEnded = ({ closed, underAppeal }) => closed || underAppeal;

/**
 * @param {Desk} desk
 * @param {RoomBoard} board
 */
export function callAgainButton({ screen, step }, { rounds }) {
  const { words } = screen;
  return button('call-again', words.callAgain, () =>
    askWhy(
      screen,
      words.callAgain,
      ({ why, final }) => step('/roll-call', { again: true, final: Boolean(final), why }),
      element('p', '', words.callAgainHint),
      rounds.length > 0 && field(words.isFinal, 'final', { type: 'checkbox' }),
    ),
  );
}

/**
 * @param {Desk} desk
 * @param {RoomBoard} board
 */
function swap({ screen, step }, board) {
  const [{ words }, appeal] = [screen, hasEnded(board)];
  /** @type {[string, string][]} */
  const people = labelled(board).flatMap(({ id, label, bot }) => (bot ? [] : [[id, label]]));
  const who = (/** @type {string} */ label, /** @type {string} */ name) => {
    const made = picker(label, name, [['', words.choose], ...people], '');
    made.querySelector('select')?.setAttribute('required', '');
    return made;
  };
  askWhy(
    screen,
    words.swap,
    ({ one, other, round, why }) => step('/swap', { players: [one, other], round: Number(round), appeal, why }),
    element('p', '', words.swapHint),
    appeal && element('p', 'alert', words.appealHint),
    picker(
      words.whichRound,
      'round',
      board.rounds.map(({ round, final }) => [round, final ? words.theFinal : String(round)]),
      board.rounds.length,
    ),
    who(words.player, 'one'),
    who(words.otherPlayer, 'other'),
  );
}

/**
 * @param {Desk} desk
 * @param {RoomBoard} board
 */
export function mendingButtons(desk, board) {
  const [{ screen, step }, { cancelled }] = [desk, board];
  const { words } = screen;
  const title = cancelled ? words.countAfterAll : words.callOff;
  const cancel = (/** @type {Record<string, string>} */ { why }) => step('/cancel', { undo: cancelled, why });
  const renewAll = async () => {
    for (const { id, bot } of board.players) if (!bot) await step('/new-link', { player: id });
    location.hash = address({ print: desk.name, what: 'links' });
  };
  return [
    board.inFinal && !hasEnded(board) && element('p', '', words.finalTooEarly),
    board.closed && board.rounds.length > 0 && element('p', '', words.howToAppeal),
    row(
      board.rounds.length > 0 && button('swap', words.swap, () => swap(desk, board)),
      !hasEnded(board) &&
        button('new-links', words.newLinks, () =>
          askFirst(screen, words.newLinks, renewAll, element('p', '', words.newLinksQuestion)),
        ),
      button('cancel', title, () => askWhy(screen, title, cancel, !cancelled && element('p', '', words.callOffHint))),
    ),
  ];
}
