// The tables on the desk, and what the director can decide about one. No hand is asked for.
import { classes, element, nameTag } from '../shared/dom.js';
import { number } from '../shared/words.js';
import { ask, gamePath } from './api.js';
import { labelled } from './board.js';
import { button, field, linkTo, picker, row } from './controls.js';
import { hasEnded } from './desk-mending.js';
import { askFirst, showDialog } from './dialog.js';
import { openReport } from './extras.js';
import { invitations } from './qr.js';
import { decide } from './sheet.js';
import { randomId } from './storage.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Desk, DrawnRound, RoomBoard, TableStanding } from './types.d.ts' */

/** A round with real cards takes several minutes, and a move on a phone a few seconds. */
const SLOW_MINUTES = { cards: 1, paper: 10 };

/**
 * The whole minutes that a running table has stood still, if that is long.
 * @param {TableStanding} table
 * @param {number} skew
 */
export function slowness({ status, moved, onPaper }, skew) {
  const minutes = status === 'running' && moved !== null ? Math.floor((Date.now() + skew - moved) / 60_000) : 0;
  return minutes >= SLOW_MINUTES[onPaper ? 'paper' : 'cards'] ? minutes : 0;
}

/**
 * @param {Desk} desk
 * @param {string} title
 * @param {DrawnRound['tables'][number]} drawn
 * @param {RoomBoard} board
 */
async function direct({ screen, refresh }, title, { game, players }, board) {
  const [{ status, names, onPaper, substituted }, appeal] = [board.tables[game], hasEnded(board)];
  // Only a table of the present round can play on.
  const isPast = appeal || board.rollCall !== null || !board.rounds.at(-1)?.tables.some((table) => table.game === game);
  const { words, lang, director: token } = screen;
  /** @type {{ decisions: { revision: number, text: string, canUndo: boolean, stops: boolean }[] }} */
  const { decisions } = await ask(gamePath(game, `/decisions?lang=${lang}`), { token });
  const { links } = await ask(gamePath(game, '/tokens'), { token });
  const then = () => {
    dialog.close();
    refresh();
  };
  const whose = (/** @type {string[]} */ among) =>
    picker(
      words.player,
      'seat',
      among.map((name, seat) => [seat, name]),
      0,
    );
  const drawnNames = players.map(({ label }) => label);
  const ruling = (
    /** @type {string} */ key,
    /** @type {string} */ label,
    /** @type {(values: Record<string, string>) => object} */ body,
    fields = () => /** @type {Child[]} */ ([]),
  ) =>
    button(key, label, () =>
      decide(screen, label, gamePath(game, '/rulings'), (values) => ({ ...body(values), appeal }), {
        fields: [appeal && element('p', 'alert', words.appealHint), ...fields()],
        then,
      }),
    );
  const handOver = async (
    /** @type {{ link?: string }} */ answer,
    /** @type {Record<string, string>} */ { name, member },
  ) => {
    then();
    // A member's own page leads her to the table.
    if (answer.link && !member)
      showDialog(
        screen,
        words.substitute,
        ...(await invitations(screen, [{ name, params: { game, link: answer.link } }])),
      );
  };
  const busy = Object.values(board.tables).flatMap((table) => (table.status === 'running' ? table.names : []));
  /** @type {[string, string][]} */
  const idle = labelled(board).flatMap(({ id, label, bot }) => (bot || busy.includes(label) ? [] : [[id, label]]));
  const newLink = (/** @type {number} */ seat) => {
    const revoke = async () =>
      handOver(await ask(gamePath(game, `/seats/${seat}/revoke`), { token, body: { commandId: randomId() } }), {
        name: names[seat],
      });
    askFirst(screen, words.newLink, revoke, element('p', '', words.newLinkQuestion(names[seat])));
  };
  const isGuest = (/** @type {number} */ seat) =>
    substituted[seat] && links[seat] && labelled(board).every(({ label }) => label !== names[seat]);
  const substitute = (/** @type {number} */ seat) =>
    decide(
      screen,
      `${words.substitute}: ${names[seat]}`,
      gamePath(game, `/seats/${seat}`),
      ({ member, name }) => (member || name.trim() ? { name: member || name } : { bot: 'regular' }),
      {
        method: 'PUT',
        fields: [
          element('p', 'quiet', words.substituteHint),
          picker(words.substituteMember, 'member', [['', words.nobodyHere], ...idle], ''),
          field(words.name, 'name', { maxlength: 40 }),
        ],
        then: handOver,
      },
    );
  const isRunning = status === 'running';
  const dialog = showDialog(
    screen,
    title,
    ...(isRunning
      ? names.map((name, seat) =>
          row(
            element('span', 'wide', nameTag(seat, name)),
            isGuest(seat) && button(`new-link ${seat}`, words.newLink, () => newLink(seat)),
            button(`substitute ${seat}`, words.substitute, () => substitute(seat)),
          ),
        )
      : []),
    status !== 'voided' &&
      row(
        ruling(
          'adjust',
          words.adjust,
          ({ seat, points }) => ({ seat: Number(seat), adjust: Number(points) }),
          () => [
            whose(drawnNames),
            field(words.points, 'points', { type: 'number', step: 0.25, required: '', value: -5 }),
          ],
        ),
        ruling(
          'absent',
          words.absent,
          ({ seat }) => ({ seat: Number(seat), absent: true }),
          () => [whose(drawnNames)],
        ),
        isRunning && ruling('end', words.end, () => ({ end: true })),
        isRunning &&
          !onPaper &&
          ruling(
            'paper',
            words.toPaper,
            () => ({ paper: true }),
            () => [element('p', 'alert', words.toPaperQuestion)],
          ),
        ruling('void', words.voidIt, () => ({ void: true })),
        onPaper && linkTo(appeal ? { game, appeal: '' } : { game }, words.openSheet),
        !isRunning && button('report', words.report, () => openReport(game, token)),
      ),
    decisions.length > 0 &&
      element(
        'ul',
        'stack',
        ...decisions.map(({ revision, text, canUndo, stops }) =>
          element(
            'li',
            'row',
            element('span', 'wide', text),
            canUndo && !(stops && isPast) && ruling(`undo ${revision}`, words.undo, () => ({ undo: revision })),
          ),
        ),
      ),
  );
}

/**
 * @param {Desk} desk
 * @param {RoomBoard} board
 * @param {DrawnRound} round
 */
export function tableCards(desk, board, round) {
  const [{ words }, { tables, skew }] = [desk.screen, board];
  return element(
    'ul',
    'room',
    ...round.tables.map((drawn, place) => {
      const table = tables[drawn.game];
      const { status, names, scores, played, turn, isCalling } = table;
      const [title, minutes] = [words.table(place + 1), slowness(table, skew)];
      return element(
        'li',
        { class: classes('panel', isCalling && 'calling', minutes > 0 && 'slow'), 'data-game': drawn.game },
        element('h3', '', title, element('small', 'badge', words.status[status])),
        minutes > 0 && element('p', 'wrong', turn === null ? words.idle(minutes) : words.slow(minutes, names[turn])),
        element(
          'ul',
          '',
          ...names.map((name, seat) =>
            element('li', 'row', element('span', 'wide', nameTag(seat, name)), scores && number(scores[seat], words)),
          ),
        ),
        row(
          element('span', 'wide quiet', words.played(played)),
          button(
            `direct ${drawn.game}`,
            words.direct,
            () => direct(desk, words.roundAndTable(round.round, place + 1), drawn, board),
            'small',
          ),
        ),
      );
    }),
  );
}

/**
 * The tables that call for the director, to stand above all else.
 * @param {Desk} desk
 * @param {RoomBoard} board
 */
export function calls({ screen: { words, director: token }, refresh }, { rounds, tables }) {
  return rounds.flatMap(({ round, tables: drawn }) =>
    drawn.flatMap(({ game }, place) => {
      const answer = () => ask(gamePath(game, '/call'), { token, body: { calling: false } }).then(refresh);
      const title = round === rounds.length ? words.table(place + 1) : words.roundAndTable(round, place + 1);
      return tables[game].isCalling
        ? [
            row(
              element('b', 'wide', `${title} ${words.isCalling}`),
              button(`answer ${game}`, words.answered, answer, 'small'),
            ),
          ]
        : [];
    }),
  );
}
