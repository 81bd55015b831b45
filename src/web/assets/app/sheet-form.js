// One round of a score sheet, a question at a time: the declaring side, the bid, and each defender's tricks.
import { element } from '../shared/dom.js';
import { BOUNCE_MS, button, choice, group, redraw } from './controls.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Sheet, SheetRow, Words } from './types.d.ts' */

/** @type {Map<string, Pick<Required<SheetRow>, 'declarer' | 'bid' | 'partner'> & { tricks: (number | null)[] }>} */
const drafts = new Map();

/**
 * A blank form is sent by its last answer. One that starts from a row waits for its button.
 * @param {Sheet} sheet
 * @param {string[]} names
 * @param {Words} words
 * @param {(row: SheetRow) => unknown} send
 * @param {SheetRow | undefined} start
 * @param {string} draft names a form whose answers outlast a change of language
 */
export function roundForm({ bids, tricks: all }, names, words, send, start = undefined, draft = '') {
  const node = element('div', 'stack round-form');
  const seats = [...names.keys()];
  const row = drafts.get(draft) ?? {
    declarer: start?.declarer ?? null,
    bid: start?.bid ?? null,
    partner: start?.partner ?? null,
    tricks: seats.map((seat) => start?.tricks?.[seat] ?? null),
  };
  if (draft) drafts.set(draft, row);
  let [reopened, sendsItself, askedAt] = ['', !start, Date.now()];
  const defenders = () =>
    seats.filter((seat) => row.declarer !== null && seat !== row.declarer && seat !== row.partner);
  const allowedBids = () => bids.filter(({ partner }) => partner === null || partner === (row.partner !== null));
  const taken = (except = -1) =>
    defenders().reduce((sum, seat) => sum + (seat === except ? 0 : (row.tricks[seat] ?? 0)), 0);
  const written = () => ({
    ...row,
    tricks: seats.map((seat) => (defenders().includes(seat) ? row.tricks[seat] : null)),
  });

  function firstOpen() {
    if (row.bid === 'PASS') return '';
    if (row.declarer === null) return 'side';
    if (!allowedBids().some(({ bid }) => bid === row.bid)) return 'bid';
    const seat = defenders().find((defender) => row.tricks[defender] === null);
    return seat === undefined ? '' : `tricks ${seat}`;
  }

  /**
   * @param {string} key
   * @param {string} label
   * @param {boolean} isOn
   * @param {Partial<typeof row>} change
   */
  const answer = (key, label, isOn, change) =>
    choice(key, element('bdi', '', label), isOn, ({ detail }) => {
      // The next question's buttons are where this one's were.
      if (detail > 0 && Date.now() - askedAt < BOUNCE_MS) return;
      Object.assign(row, change);
      [reopened, askedAt] = ['', Date.now()];
      const isSent = sendsItself && !firstOpen();
      sendsItself &&= !isSent;
      draw();
      if (isSent) drafts.delete(draft);
      if (isSent) send(written());
      else if (detail === 0)
        [...node.querySelectorAll('button')].find((one) => one.matches('.choice, .primary'))?.focus();
    });

  /** @param {number} declarer */
  function sides(declarer) {
    const side = (/** @type {number | null} */ partner) =>
      answer(
        `side ${declarer} ${partner}`,
        partner === null ? words.alone : names[partner],
        row.declarer === declarer && row.partner === partner,
        {
          declarer,
          partner,
          bid: row.bid === 'PASS' ? null : row.bid,
        },
      );
    const partners = [...seats.filter((seat) => seat !== declarer), null];
    return element(
      'div',
      `sides seat-${declarer}`,
      element('bdi', '', words.bidWith(names[declarer])),
      group(words.bidWith(names[declarer]), partners.map(side), 'partners'),
    );
  }

  /**
   * @param {string} open
   * @returns {Child[]}
   */
  function question(open) {
    const asked = (/** @type {string} */ label, /** @type {HTMLButtonElement[]} */ buttons) => [
      element('h3', '', label),
      group(label, buttons),
    ];
    if (open === 'side')
      return [
        element('h3', '', words.whoBid),
        ...seats.map(sides),
        answer('passed', words.allPassed, row.bid === 'PASS', { declarer: null, partner: null, bid: 'PASS' }),
      ];
    if (open === 'bid')
      return asked(
        words.whatBid,
        allowedBids().map(({ bid }) => answer(`bid ${bid}`, String(bid), bid === row.bid, { bid })),
      );
    const seat = Number(open.split(' ')[1]);
    const counts = [...Array(Math.max(0, all - taken(seat)) + 1).keys()];
    return asked(
      words.tricksOf(names[seat]),
      counts.map((count) =>
        answer(`${open} ${count}`, String(count), count === row.tricks[seat], { tricks: row.tricks.with(seat, count) }),
      ),
    );
  }

  function draw() {
    const { declarer, partner, bid, tricks } = row;
    const given = (/** @type {string} */ key, /** @type {string} */ label) =>
      button(
        `change ${key}`,
        element('bdi', '', label),
        () => {
          reopened = key;
          draw();
        },
        'small given',
      );
    const open = reopened || firstOpen();
    redraw(
      node,
      element(
        'div',
        'row',
        bid === 'PASS' && given('side', words.allPassed),
        declarer !== null && given('side', `${names[declarer]} + ${partner === null ? words.alone : names[partner]}`),
        declarer !== null && bid !== null && given('bid', words.bidding(bid)),
        ...defenders().map(
          (seat) => tricks[seat] !== null && given(`tricks ${seat}`, `${names[seat]}: ${tricks[seat]}`),
        ),
      ),
      ...(open ? question(open) : []),
      !open &&
        element(
          'div',
          'row',
          element('span', 'wide', declarer !== null && taken() <= all && words.sideHas(all - taken())),
          button('send', words.save, () => send(written()), 'primary'),
        ),
    );
  }

  draw();
  return node;
}
