// What a check-in would do, shown before it is done, with a question wherever the club cannot be sure.
import { element } from '../shared/dom.js';
import { field, picker } from './controls.js';
import { askFirst } from './dialog.js';
/** @import { Api, Desk, PreviewRow, Words } from './types.d.ts' */

const [ANOTHER, SKIP] = ['another', 'skip'];

const withNumber = (/** @type {string} */ name, /** @type {string | null} */ id) =>
  id === null || /^p[0-9a-f]{10}$/.test(id) ? name : `${name} (${id})`;

/**
 * @param {PreviewRow} row
 * @param {number} place
 * @param {Words} words
 */
function question({ name, id, doubt, footing, person, candidates }, place, words) {
  const people = person ? [person, ...candidates] : candidates;
  /** @type {[string, string][]} */
  const answers = people.map((one) => [
    `id ${one.id}`,
    `${words.sameAs(withNumber(one.name, one.id))}, ${words.eveningCount(one.evenings)}`,
  ]);
  const likely = { doubtful: '', present: '', new: ANOTHER, known: answers[0]?.[0], withdrawn: answers[0]?.[0] }[
    footing
  ];
  const choice = picker(
    words.whoIsThis(withNumber(name, id)),
    `who${place}`,
    [['', words.choose], ...answers, [ANOTHER, words.anotherPerson], [SKIP, words.leaveOut]],
    likely,
  );
  const isNumberFree = footing === 'new' || doubt === 'alike';
  const isTaken = doubt === 'twice' || people.some((one) => one.name.toLowerCase() === name.toLowerCase());
  const own = element(
    'div',
    'pair',
    field(words.tellApart, `name${place}`, {
      maxlength: 60,
      value: isTaken && !(id && isNumberFree) ? `${name} (2)` : name,
    }),
    field(words.memberNumber, `id${place}`, { maxlength: 30, value: isNumberFree && (id ?? '') }),
  );
  const select = /** @type {HTMLSelectElement} */ (choice.querySelector('select'));
  const follow = () => {
    own.hidden = select.value !== ANOTHER;
  };
  select.required = true;
  select.addEventListener('change', follow);
  follow();
  const why = doubt ? words.doubts[doubt] : footing === 'present' && words.alreadyIn;
  return element('div', 'stack question', why && element('p', '', why), choice, own);
}

/**
 * @param {string} title
 * @param {string[]} lines
 */
const group = (title, lines) =>
  lines.length > 0 &&
  element(
    'details',
    { open: lines.length <= 12 && '' },
    element('summary', '', `${title}: ${lines.length}`),
    element('ul', 'read', ...lines.map((line) => element('li', '', line))),
  );

/**
 * A typed name is asked about if anybody has it, since it may be a namesake's. On a list, a name that only one has is hers.
 * @param {Desk} desk
 * @param {Api['Preview']} preview
 * @param {boolean} roster
 * @param {(attendance: Api['Attendance']) => unknown} then
 */
export const confirmCheckIn = async ({ screen, step }, { rows, leftOut }, roster, then) => {
  const { words } = screen;
  const isAsked = (/** @type {PreviewRow} */ { footing, id, getsNumber, candidates }) =>
    footing === 'doubtful' || (footing === 'new' ? candidates.length > 0 : !roster && (id === null || getsNumber));
  const send = async (/** @type {Record<string, string>} */ values) => {
    /** @type {(row: PreviewRow, place: number) => object[]} */
    const arrivals = (row, place) => {
      const [{ name, id, nickname, bot, person }, answer] = [row, values[`who${place}`]];
      if (answer === ANOTHER)
        return [{ name: values[`name${place}`], id: values[`id${place}`], nickname, bot, new: true }];
      return answer === SKIP ? [] : [{ name, id, nickname, bot, sameAs: answer?.slice('id '.length) ?? person?.id }];
    };
    const attendance = await step('/check-in', { players: rows.flatMap(arrivals), roster });
    // After this dialog has closed, so that the next one keeps the focus.
    setTimeout(then, 0, attendance);
  };
  if (!roster && !rows.some(isAsked)) return send({});
  const line = (/** @type {PreviewRow} */ { name, id, nickname, person, getsNumber }) =>
    [
      withNumber(name, id),
      nickname ?? (person?.name !== name && person?.name),
      getsNumber && words.getsNumber(id ?? ''),
    ]
      .filter(Boolean)
      .join(' → ');
  const sure = rows.filter((row) => !isAsked(row));
  return askFirst(
    screen,
    words.checkIn,
    send,
    roster && element('p', '', `${words.rosterRead}:`),
    ...rows.map((row, place) => isAsked(row) && question(row, place, words)),
    ...Object.entries(words.footings).map(([footing, title]) =>
      group(title, sure.filter((row) => row.footing === footing).map(line)),
    ),
    group(
      words.leftOut,
      leftOut.map(({ name, why }) => `${name}: ${words.absences[why]}`),
    ),
  );
};
