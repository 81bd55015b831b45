// The director's desk: a whole evening with no terminal.
import { element } from '../shared/dom.js';
import { ask, saveFile, tournamentPath } from './api.js';
import { chanceOf, commitmentText, fingerprint, followBoard, labelled } from './board.js';
import { address, button, linkTo, panel, row, update } from './controls.js';
import { hasEnded, mendingButtons } from './desk-mending.js';
import { checkInForms, playerList } from './desk-players.js';
import { followRoom } from './desk-room.js';
import { nextStep, runningTables } from './desk-steps.js';
import { calls, slowness, tableCards } from './desk-tables.js';
import { resultButtons } from './results.js';
import { shell } from './shell.js';
import { standingsTable } from '../shared/standings.js';
/** @import { Desk, RoomBoard, Screen } from './types.d.ts' */

/** @param {Screen} screen */
export const showDesk = async (screen) => {
  const { words, params, director: token, signal } = screen;
  const name = params.get('desk') ?? '';
  const main = shell(screen, name, 'desk');
  const { projector } = await ask(tournamentPath(name, '/links'), { token, signal });
  /** @type {Desk} */
  const desk = {
    screen,
    name,
    refresh: () => following.refresh(),
    step: (route, body) =>
      ask(tournamentPath(name, route), { token, signal, body, patience: 60_000 }).finally(desk.refresh),
  };
  const [next, tables, earlier, standings, about, count, players] = [
    element('section', { id: 'next', class: 'panel hero' }),
    element('div', 'stack'),
    element('div', 'stack'),
    element('div'),
    element('div'),
    element('h2'),
    element('div'),
  ];
  const [checkIn, calling, mending, laptop] = [
    checkInForms(desk),
    element('div', { class: 'calls stack', role: 'status' }),
    element('div', 'stack'),
    element('div'),
  ];
  const [past, arrivals] = [
    element('details', 'panel', element('summary', '', words.earlierRounds), earlier),
    element('div', 'stack', ...checkIn.forms),
  ];
  main.append(
    calling,
    element(
      'div',
      'stack',
      next,
      tables,
      past,
      standings,
      element('details', 'panel', element('summary', '', words.mistakes), mending),
    ),
    element(
      'div',
      'stack',
      about,
      laptop,
      element(
        'section',
        'panel',
        count,
        arrivals,
        players,
        linkTo({ people: 'all' }, words.people, 'button plain quiet'),
      ),
    ),
  );

  const following = followBoard(name, token, signal, (/** @type {RoomBoard} */ board) => {
    const [{ opening, rounds }, closed] = [board, hasEnded(board)];
    // What the buttons of a table depend on, besides the table.
    const stage = [board.closed, board.underAppeal, board.cancelled, board.inFinal, board.rollCall, rounds.length];
    const standing = (/** @type {typeof rounds} */ some) =>
      some.map((round) =>
        round.tables.map(({ game }) => ({
          ...board.tables[game],
          turn: null,
          moved: slowness(board.tables[game], board.skew),
        })),
      );
    const drawRounds = (/** @type {typeof rounds} */ some) =>
      some.flatMap((round) => [
        element('h2', '', round.final ? words.theFinal : words.roundNumber(round.round)),
        element('p', 'quiet', chanceOf(round, words)),
        round.byLot.length > 0 && element('p', '', words.wentByLot(round.byLot.join(', '))),
        tableCards(desk, board, round),
      ]);
    update(next, [stage, board.recalled, runningTables(board), board.ends, board.rollCall ? 0 : board.present], () =>
      nextStep(desk, board),
    );
    update(tables, [stage, board.players, standing(rounds.slice(-1))], () => drawRounds(rounds.slice(-1)));
    update(earlier, [stage, standing(rounds.slice(0, -1))], () => drawRounds(rounds.slice(0, -1)));
    update(mending, [stage, board.players], () => mendingButtons(desk, board));
    update(standings, [stage, board.ranking], () => [
      rounds.length > 0 &&
        panel(
          words.standings,
          standingsTable(board.ranking.standings, words),
          !board.closed && resultButtons(screen, name),
        ),
    ]);
    update(about, opening, () => [
      panel(
        words.fingerprint,
        fingerprint(opening.hash),
        row(
          element(
            'a',
            { class: 'button', href: address({ projector: name, token: projector }), target: '_blank' },
            words.projector,
          ),
          linkTo({ print: name, what: 'links' }, words.printLinks),
          button('commitment', words.saveCommitment, () => saveFile('commitment.json', commitmentText(opening))),
        ),
      ),
    ]);
    update(count, board.present, () => [`${words.players}. ${words.present(board.present)}`]);
    update(players, [board.players, closed], () => {
      if (!closed) checkIn.refresh();
      return [!closed && playerList(desk, labelled(board))];
    });
    [past.hidden, arrivals.hidden] = [rounds.length < 2, closed];
    const callers = Object.keys(board.tables).filter((game) => board.tables[game].isCalling);
    update(calling, [callers, rounds.length], () => calls(desk, board));
    document.title = callers.length > 0 ? `(${callers.length}) ${name}` : name;
  });
  await Promise.all([following.done, followRoom(screen, laptop)]);
};
