// The director's desk: a whole evening with no terminal.
import { element } from '../shared/dom.js';
import { ask, saveFile, tournamentPath } from './api.js';
import { commitmentText, fingerprint, followBoard } from './board.js';
import { address, button, linkTo, panel, row, update } from './controls.js';
import { checkInForms, playerList } from './desk-players.js';
import { nextStep, runningTables } from './desk-steps.js';
import { slowness, tableCards } from './desk-tables.js';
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
  const [past, arrivals] = [
    element('details', 'panel', element('summary', '', words.earlierRounds), earlier),
    element('div', 'stack', ...checkInForms(desk)),
  ];
  main.append(
    element('div', 'stack', next, tables, past, standings),
    element('div', 'stack', about, element('section', 'panel', count, arrivals, players)),
  );

  const following = followBoard(name, token, signal, (/** @type {RoomBoard} */ board) => {
    const { opening, rounds, closed } = board;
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
        tableCards(desk, board, round),
      ]);
    update(
      next,
      [closed, board.rollCall, rounds.length, runningTables(board), board.ends, board.rollCall ? 0 : board.present],
      () => nextStep(desk, board),
    );
    update(tables, standing(rounds.slice(-1)), () => drawRounds(rounds.slice(-1)));
    update(earlier, standing(rounds.slice(0, -1)), () => drawRounds(rounds.slice(0, -1)));
    update(standings, board.ranking, () => [
      rounds.length > 0 && panel(words.standings, standingsTable(board.ranking.standings, words)),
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
    update(players, [board.players, closed], () => [!closed && playerList(desk, board.players)]);
    [past.hidden, arrivals.hidden] = [rounds.length < 2, closed];
    const calls = Object.values(board.tables).filter(({ isCalling }) => isCalling).length;
    document.title = calls > 0 ? `(${calls}) ${name}` : name;
  });
  await following.done;
};
