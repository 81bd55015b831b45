// What the whole room looks at. It only reads.
import { withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { chanceOf, fingerprint, followBoard, labelled, recalls, rollTitle, timeLeft } from './board.js';
import { panel, update } from './controls.js';
import { followGame } from './feed.js';
import { liveFelt } from './felt.js';
import { shell } from './shell.js';
import { botNotes, standingsTable } from '../shared/standings.js';
/** @import { Feed, RoomBoard, Screen, Words } from './types.d.ts' */

const SCROLL_EVERY_MS = 8000;

/**
 * @param {RoomBoard} board
 * @param {Words} words
 */
function beforeTheDice(board, words) {
  const { opening, rollCall, present } = board;
  const names = rollCall?.players ?? labelled(board).flatMap((player) => (player.present ? [player.label] : []));
  return [
    ...recalls(board, words),
    panel(
      rollCall ? rollTitle(rollCall, words) : words.present(present),
      rollCall !== null &&
        rollCall.missing.length > 0 &&
        element('p', '', words.noValueFrom(rollCall.missing.join(', '))),
      element(
        'ul',
        'names',
        ...names
          .toSorted((a, b) => a.localeCompare(b, 'nb'))
          .map((name) => element('li', '', element('bdi', '', name))),
      ),
      rollCall !== null && rollCall.byLot.length > 0 && element('p', '', words.goesByLot(rollCall.byLot.join(', '))),
    ),
    panel(words.fingerprint, fingerprint(opening.hash)),
  ];
}

/**
 * @param {RoomBoard} board
 * @param {Words} words
 */
function seating({ rounds, tables }, words) {
  return element(
    'ul',
    'room',
    ...(rounds.at(-1)?.tables ?? []).map(({ game }, place) => {
      const { names, status } = tables[game];
      return element(
        'li',
        status === 'running' ? 'panel' : 'panel done',
        element(
          'h3',
          '',
          words.table(place + 1),
          status !== 'running' && element('small', 'badge', words.status[status]),
        ),
        element('ol', '', ...names.map((name) => element('li', '', element('bdi', '', name)))),
      );
    }),
  );
}

/**
 * Nobody can scroll a projector, so a part that does not fit turns its own pages.
 * @param {HTMLElement} part
 */
function turnPage(part) {
  const isAtEnd = part.scrollTop + part.clientHeight >= part.scrollHeight - 1;
  part.scrollTo({ top: isAtEnd ? 0 : part.scrollTop + part.clientHeight * 0.85, behavior: 'smooth' });
}

/** @param {Screen} screen */
export function showProjector(screen) {
  const { words, params, signal } = screen;
  const name = params.get('projector') ?? '';
  const [heading, room, final, standings] = ['row heading', 'stack', 'stack', 'stack'].map((look) =>
    element('div', look),
  );
  const columns = [
    element('div', { class: 'stack', tabindex: 0 }, room, final),
    element('div', { tabindex: 0 }, standings),
  ];
  shell(screen, name, 'projector').append(heading, ...columns);
  const timer = setInterval(() => columns.forEach(turnPage), SCROLL_EVERY_MS);
  signal.addEventListener('abort', () => clearInterval(timer));

  let watched = '';
  const cloth = liveFelt(words);
  const drawFinal = (/** @type {Feed} */ feed) => {
    if (feed.game !== watched) return;
    const { frame, scene } = feed;
    update(final, [frame.revision, scene.result], () => [
      !scene.now.sheet && cloth.node,
      element('p', '', ...withCards(frame.text.slice(0, 2).join(' '))),
    ]);
    cloth.show(feed);
  };
  return followBoard(name, params.get('token') ?? '', signal, (/** @type {RoomBoard} */ board) => {
    const [round, { rollCall, tables, cancelled, underAppeal }] = [board.rounds.at(-1), board];
    const closed = board.closed || underAppeal;
    const ending = cancelled ? words.calledOff : underAppeal && words.underAppeal;
    const isPlaying = round !== undefined && !rollCall && !closed;
    const game = isPlaying ? board.final : null;
    if (game && game.game !== watched) followGame(screen, game.game, game.token, drawFinal, () => {});
    watched = game?.game ?? '';
    if (!game) update(final, null, () => []);
    update(heading, [round?.round, isPlaying, closed, ending, board.ends], () =>
      isPlaying
        ? [
            element('h2', 'wide', round.final ? words.theFinal : words.roundNumber(round.round)),
            round.byLot.length > 0 && element('p', '', words.wentByLot(round.byLot.join(', '))),
            timeLeft(board, words),
            element('p', 'chance', chanceOf(round, words)),
          ]
        : [closed && element('h2', '', ending || words.isClosed)],
    );
    update(
      room,
      [
        isPlaying,
        closed && board.ranking,
        ending,
        rollCall,
        board.recalled,
        board.players,
        Object.values(tables).map(({ names, status }) => [names, status]),
      ],
      () => {
        if (ending) return [];
        if (closed)
          return [
            element(
              'ol',
              'podium',
              ...board.ranking.standings
                .filter(({ rank }) => rank <= 3)
                .slice(0, 6)
                .map((player) =>
                  element(
                    'li',
                    'panel',
                    element('b', '', String(player.rank)),
                    element('bdi', '', player.label),
                    ...botNotes(player.bots),
                  ),
                ),
            ),
          ];
        return isPlaying
          ? [(!game || tables[game.game].onPaper) && seating(board, words)]
          : beforeTheDice(board, words);
      },
    );
    update(standings, board.ranking, () => [panel(words.standings, standingsTable(board.ranking.standings, words))]);
  }).done;
}
