// The tables on the desk, and what the director can decide about one. No hand is asked for.
import { classes, element, nameTag } from '../shared/dom.js';
import { number } from '../shared/words.js';
import { ask, gamePath } from './api.js';
import { button, field, linkTo, picker, row } from './controls.js';
import { showDialog } from './dialog.js';
import { openReport } from './extras.js';
import { invitations } from './qr.js';
import { decide } from './sheet.js';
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
 * @param {TableStanding} table
 */
async function direct({ screen, refresh }, title, { game, players }, { status, names, onPaper }) {
  const { words, lang, director: token } = screen;
  /** @type {{ decisions: { revision: number, text: string, canUndo: boolean }[] }} */
  const { decisions } = await ask(gamePath(game, `/decisions?lang=${lang}`), { token });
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
  const drawnNames = players.map(({ name }) => name);
  const ruling = (
    /** @type {string} */ key,
    /** @type {string} */ label,
    /** @type {(values: Record<string, string>) => object} */ body,
    fields = () => /** @type {Child[]} */ ([]),
  ) => button(key, label, () => decide(screen, label, gamePath(game, '/rulings'), body, { fields: fields(), then }));
  const handOver = async (/** @type {{ link?: string }} */ answer, /** @type {Record<string, string>} */ { name }) => {
    then();
    if (answer.link)
      showDialog(
        screen,
        words.substitute,
        ...(await invitations(screen, [{ name, params: { game, link: answer.link } }])),
      );
  };
  const substitute = (/** @type {number} */ seat) =>
    decide(
      screen,
      `${words.substitute}: ${names[seat]}`,
      gamePath(game, `/seats/${seat}`),
      ({ name }) => (name.trim() ? { name } : { bot: 'regular' }),
      {
        method: 'PUT',
        fields: [element('p', 'quiet', words.substituteHint), field(words.name, 'name', { maxlength: 40 })],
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
        onPaper && linkTo({ game }, words.openSheet),
        !isRunning && button('report', words.report, () => openReport(game, token)),
      ),
    decisions.length > 0 &&
      element(
        'ul',
        'stack',
        ...decisions.map(({ revision, text, canUndo }) =>
          element(
            'li',
            'row',
            element('span', 'wide', text),
            canUndo && ruling(`undo ${revision}`, words.undo, () => ({ undo: revision })),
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
export function tableCards(desk, { tables, skew }, round) {
  const { words, director: token } = desk.screen;
  return element(
    'ul',
    'room',
    ...round.tables.map((drawn, place) => {
      const table = tables[drawn.game];
      const { status, names, scores, played, turn, isCalling } = table;
      const [title, minutes] = [words.table(place + 1), slowness(table, skew)];
      const answer = () => ask(gamePath(drawn.game, '/call'), { token, body: { calling: false } }).then(desk.refresh);
      return element(
        'li',
        { class: classes('panel', isCalling && 'calling', minutes > 0 && 'slow'), 'data-game': drawn.game },
        element('h3', '', title, element('small', 'badge', words.status[status])),
        isCalling &&
          row(
            element('b', 'wide', `${title} ${words.isCalling}`),
            button(`answer ${drawn.game}`, words.answered, answer, 'small'),
          ),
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
            () => direct(desk, words.roundAndTable(round.round, place + 1), drawn, table),
            'small',
          ),
        ),
      );
    }),
  );
}
