// What the report opens on: the result, the rulings, the audit and a line for each round.
import { withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { scorePlot } from '../shared/plot.js';
import { scoreTable } from '../shared/scores.js';
import { number } from '../shared/words.js';
import { checksPanel, verdict } from './audit.js';
import { starts } from './frames.js';
import { linkIfShown, linkTo } from './sight.js';
/** @import { ScoreRow } from '../shared/types.d.ts' */
/** @import { Round, Sight } from './types.d.ts' */

/** @param {Sight} sight */
export function drawSummary(sight) {
  const { data, frames, words, say } = sight;
  const steps = starts(frames, ({ step }) => step ?? null);
  const names = sight.names(data.lineups.length - 1);
  const scored = data.rounds.filter(({ points }) => points);
  const start = linkTo(sight, 0, words.stepThrough);
  start.className = 'button primary';
  return [
    element(
      'section',
      { id: 'result', class: 'panel' },
      element('h2', { tabindex: -1 }, say(data.result)),
      ...verdict(sight, steps),
      ...data.bots.map((bot) => element('p', '', say(bot))),
      data.notices.length === 0 && !frames[frames.length - 1].fault && element('p', '', words.noNotices),
      data.seat !== null && names[data.seat] && element('p', 'quiet', `${words.oneSeatFile} ${names[data.seat]}.`),
      data.omitted.moves > 0 && element('p', 'alert', `${words.omittedMoves} ${number(data.omitted.moves, words)}`),
      scored.length > 0 && scorePlot(names, scored, words),
      start,
    ),
    data.notices.length > 0 && noticesPanel(sight),
    roundsPanel(sight, names, steps),
    checksPanel(sight),
  ];
}

/** @param {Sight} sight */
function noticesPanel(sight) {
  const {
    data: { notices, omitted },
    frames,
    words,
    say,
  } = sight;
  const entries = starts(frames, ({ entry }) => entry);
  const lines = notices.map(({ entry, round, text }) =>
    element(
      'li',
      '',
      linkIfShown(sight, entries.get(entry), `${words.round} ${round}, ${words.entry.toLowerCase()} ${entry}`),
      ': ',
      say(...text),
    ),
  );
  return element(
    'section',
    { id: 'notices', class: 'panel' },
    element('h2', '', words.notices),
    omitted.notices > 0 && element('p', 'alert', `${words.omittedNotices} ${number(omitted.notices, words)}`),
    element('ul', 'spaced', ...lines),
  );
}

/**
 * @param {Sight} sight
 * @param {string[]} names
 * @param {Map<number, number>} steps each step's frame
 */
function roundsPanel(sight, names, steps) {
  const {
    data: { rounds, adjustments },
    frames,
    words,
    say,
    viewer,
  } = sight;
  const firsts = starts(frames, ({ round }) => round);
  const leads = starts(frames, ({ round, view }) => (view.fase === 'SPILL' ? round : null));

  /** @type {(round: Round) => ScoreRow} */
  const row = ({ round, side, tally, fate, decidedAt, made, points, totals }) => {
    const hasFate = viewer === 'all' && fate !== null;
    const moment = hasFate && decidedAt !== null ? steps.get(decidedAt) : (leads.get(round) ?? firsts.get(round));
    const sentence = hasFate ? `${say(tally)}: ${say(fate)}.` : `${say(tally)}.`;
    const told = [
      side !== null &&
        element(
          'p',
          'side',
          element('bdi', '', say(side)),
          made !== null &&
            element('span', made ? 'outcome made' : 'outcome wrong', made ? `✓ ${words.made}` : `✕ ${words.failed}`),
        ),
      linkIfShown(sight, moment, ...withCards(sentence)),
    ];
    return { label: linkIfShown(sight, firsts.get(round), String(round)), told, points, totals };
  };
  const rows = rounds.map(row);
  if (adjustments) {
    const totals = adjustments.map((points, seat) => points + (rounds.at(-1)?.totals[seat] ?? 0));
    rows.push({ label: '±', told: [words.adjusted], points: adjustments, totals });
  }
  return element(
    'section',
    { id: 'rounds', class: 'panel' },
    element('h2', '', words.rounds),
    rows.length > 0 ? scoreTable(names, rows, words) : element('p', 'quiet', words.noRounds),
    viewer === 'all' && rounds.some(({ fate }) => fate !== null) && element('p', 'quiet', words.hindsightMeans),
  );
}
