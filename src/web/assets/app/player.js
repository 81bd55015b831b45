// A player's own page for a whole tournament: where she sits, how she stands, and what she has seen.
import { element, nameTag } from '../shared/dom.js';
import { otherDevices } from './access.js';
import { download, tournamentPath } from './api.js';
import { recalls, timeLeft } from './board.js';
import { button, linkTo, panel, update } from './controls.js';
import { shell } from './shell.js';
import { standingsTable } from '../shared/standings.js';
import { diceQuestion, saveButton, warnings, witnessPanel } from './witness-panel.js';
import { followAsWitness, listWitness, witnessId, witnessOf } from './witness.js';
/** @import { OwnGame, PlayerBoard, Screen, Words } from './types.d.ts' */

/**
 * @param {PlayerBoard} board
 * @param {Words} words
 */
function awaiting(board, words) {
  const {
    rollCall,
    inFinal,
    drawn,
    own: { member, label, isCalled, games },
  } = board;
  if (board.underAppeal) return words.underAppeal;
  if (board.closed) return board.cancelled ? words.calledOff : words.isClosed;
  if (board.gathering || rollCall?.needsDice === false) return words.drawing;
  if (rollCall?.final && !isCalled) return words.notInFinal;
  if (rollCall?.final) return rollCall.byLot.includes(label) ? words.tiedForFinal : words.inFinal;
  if (rollCall) return isCalled ? words.awaitDice : words.notCalled;
  if (inFinal) return games.at(-1)?.round === drawn ? words.finalOver : words.notInFinal;
  return member.present ? words.awaitDraw : words.withdrawn;
}

/** @param {Screen} screen */
export const showPlayer = async (screen) => {
  const { words, params, signal } = screen;
  const [name, pass] = [params.get('player') ?? '', params.get('token') ?? ''];
  const [now, rest] = [element('div', { class: 'stack', 'aria-live': 'polite' }), element('div', 'stack')];
  shell(screen, name).append(now, rest);
  const table = (/** @type {OwnGame} */ { game, token }, /** @type {string} */ label, look = '') =>
    token !== null && linkTo({ game, token, player: name, pass }, label, look);

  const witness = await witnessOf(witnessId(pass));
  if (witness) listWitness(witnessId(pass), name);

  const following = followAsWitness(witness, name, pass, signal, (board) => {
    const {
      own: { member, label: ownName, games, devices, key },
      ranking: { standings },
      closed,
    } = board;
    const [rounds, ownKey] = witness?.((phone) => /** @type {const} */ ([phone.rounds(), phone.key])) ?? [[], null];
    const alarms = [...warnings(witness, words), ...(key && key !== ownKey && !closed ? [words.otherKey] : [])];
    const published = closed ? { path: tournamentPath(name, '/log'), token: pass } : null;
    const [playing, place] = [
      games.find(({ status, token }) => status === 'running' && token) ??
        games.find(({ status }) => status === 'running'),
      standings.find(({ id }) => id === member.id),
    ];
    const where = (/** @type {OwnGame} */ { round, table: number, seat }) =>
      board.inFinal ? words.sitInFinal(seat + 1) : words.sitAt(round, number, seat + 1);
    update(
      now,
      [playing, awaiting(board, words), ownName, place, board.ends, board.recalled, alarms, rounds, devices],
      () => [
        ...alarms.map((text) => element('p', 'alert wrong', text)),
        ...rounds.map(
          (round) =>
            witness &&
            round.dice !== '' &&
            round.agrees === null &&
            diceQuestion(witness, round, words, following.refresh),
        ),
        otherDevices(devices, words),
        ...recalls(board, words),
        element(
          'section',
          'panel hero',
          element('p', '', words.hello(ownName)),
          element('h2', '', playing ? where(playing) : awaiting(board, words)),
          playing &&
            element('ol', 'seating', ...playing.names.map((other, seat) => element('li', '', nameTag(seat, other)))),
          playing && (table(playing, words.toTable, 'button primary large') || element('p', '', words.substituted)),
          playing && timeLeft(board, words),
          place && place.games > 0 && element('p', '', words.yourPlace(place.rank, standings.length)),
          published &&
            (witness
              ? saveButton(screen, witness, name, published, 'primary')
              : button('evidence', words.evidence, () => download(`${name}.amlog`, published.path, pass), 'primary')),
        ),
      ],
    );
    const played = games.filter(({ status }) => status !== 'running');
    update(rest, [standings, played, rounds, closed], () => [
      panel(words.standings, standingsTable(standings, words, member.id)),
      played.length > 0 &&
        panel(
          words.yourGames,
          element(
            'ul',
            'list',
            ...played.map((game) => {
              const label = `${words.roundAndTable(game.round, game.table)}: ${words.status[game.status]}`;
              return element('li', '', table(game, label) || label);
            }),
          ),
        ),
      witness && witnessPanel(rounds, words, !closed && saveButton(screen, witness, name, null)),
    ]);
  });
  await following.done;
};
