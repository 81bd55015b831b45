// One round of a score sheet, in a few taps: the declarer, the bid, the partner and the defenders' tricks.
import { element } from '../shared/dom.js';
import { button, choice, group, redraw } from './controls.js';
/** @import { Sheet, SheetRow, Words } from './types.d.ts' */

/**
 * @param {Sheet} sheet
 * @param {string[]} names
 * @param {Words} words
 * @param {(row: SheetRow) => unknown} send
 */
export function roundForm({ bids, tricks: all }, names, words, send) {
  const node = element('div', 'stack round-form');
  /** @type {SheetRow & { tricks: (number | null)[], isAlone: boolean }} */
  const row = { declarer: null, bid: null, partner: null, tricks: names.map(() => null), isAlone: false };

  /**
   * @template Value
   * @param {string} key
   * @param {string} label
   * @param {[Value, string][]} options
   * @param {Value | undefined} chosen
   * @param {(value: Value) => Partial<typeof row>} change
   */
  function question(key, label, options, chosen, change) {
    const buttons = options.map(([value, text]) =>
      choice(`${key} ${value}`, element('bdi', '', text), value === chosen, () => {
        Object.assign(row, change(value));
        draw();
        node.lastElementChild?.scrollIntoView({ block: 'nearest' });
      }),
    );
    return element('div', '', element('p', 'quiet', label), group(label, buttons));
  }

  function draw() {
    const { declarer, bid, partner } = row;
    const seats = names.map((name, seat) => /** @type {[number | null, string]} */ ([seat, name]));
    const needsPartner = bids.find((legal) => legal.bid === bid)?.partner;
    const hasSide =
      declarer !== null &&
      bid !== null &&
      (needsPartner === false || partner !== null || (row.isAlone && needsPartner === null));
    const defenders = hasSide ? names.flatMap((_, seat) => (seat === declarer || seat === partner ? [] : [seat])) : [];
    const tricks = row.tricks.map((count, seat) => (defenders.includes(seat) ? count : null));
    const isWhole = bid === 'PASS' || (hasSide && defenders.every((seat) => tricks[seat] !== null));
    const counts = Array.from(
      { length: all + 1 },
      (_, count) => /** @type {[number | null, string]} */ ([count, String(count)]),
    );
    const left = tricks.reduce((/** @type {number} */ rest, count) => rest - (count ?? 0), all);
    /** @type {[number | null, string][]} */
    const alone = needsPartner === null ? [[null, words.alone]] : [];
    redraw(
      node,
      question(
        'declarer',
        words.whoBid,
        [...seats, [null, words.allPassed]],
        bid === 'PASS' ? null : (declarer ?? undefined),
        (seat) => ({
          declarer: seat,
          partner: seat === null || seat === partner ? null : partner,
          bid: seat === null ? 'PASS' : bid === 'PASS' ? null : bid,
        }),
      ),
      declarer !== null &&
        question(
          'bid',
          words.bid,
          bids.map((legal) => [legal.bid, String(legal.bid)]),
          bid,
          (value) => ({
            bid: value,
            partner: bids.find((legal) => legal.bid === value)?.partner === false ? null : partner,
          }),
        ),
      declarer !== null &&
        bid !== null &&
        needsPartner !== false &&
        question(
          'partner',
          words.whoPartner,
          [...seats.filter(([seat]) => seat !== declarer), ...alone],
          row.isAlone ? partner : (partner ?? undefined),
          (seat) => ({ partner: seat, isAlone: seat === null }),
        ),
      ...defenders.map((seat) =>
        question(`tricks ${seat}`, words.tricksOf(names[seat]), counts, tricks[seat], (count) => ({
          tricks: row.tricks.with(seat, count),
        })),
      ),
      isWhole &&
        element(
          'div',
          'row',
          hasSide && left >= 0 && element('span', 'wide', words.sideHas(left)),
          button('send', words.sendRound, () => send({ declarer, bid, partner, tricks }), 'primary'),
        ),
    );
  }

  draw();
  return node;
}
