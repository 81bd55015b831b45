// The audit: its verdict, its findings and what each level proves.
import { withCards } from '../shared/cards.js';
import { element } from '../shared/dom.js';
import { linkIfShown } from './sight.js';
/** @import { Child } from '../shared/types.d.ts' */
/** @import { Finding, Sight } from './types.d.ts' */

/**
 * An illegal move, if the reader may see that seat's hand.
 * @param {Sight} sight
 * @param {Finding | undefined} finding
 */
export function refusalOf(sight, finding) {
  return sight.sees(finding?.offender) ? finding?.refused : undefined;
}

/**
 * @param {Sight} sight
 * @param {Finding} finding
 * @param {Child} place what stands before it
 */
export function findingAlert(sight, finding, place = null) {
  const { words, say, viewer } = sight;
  const isMove = finding.offender !== undefined;
  const refusal = refusalOf(sight, finding);
  const text = refusal ? say(refusal.text) : isMove ? words.privateFinding : say(finding.text);
  return element(
    'div',
    finding.wrong ? 'alert wrong' : 'alert',
    element('p', '', place, place && ': ', ...withCards(text)),
    viewer === 'all' &&
      finding.detail &&
      element(
        'details',
        'quiet',
        element('summary', '', words.detail),
        element('code', { lang: 'en' }, finding.detail),
      ),
  );
}

/**
 * @param {Sight} sight
 * @param {Map<number, number>} steps each step's frame
 * @returns {Child[]}
 */
export function verdict(sight, steps) {
  const {
    data: {
      checks: { findings, levels },
    },
    words,
  } = sight;
  const held = levels.filter((level) => level.held).map(({ name }) => words.levels[name][0].toLowerCase());
  const isWrong = findings.some(({ wrong }) => wrong);
  const isProved = levels.some(({ name, held }) => held && ['deals', 'seal'].includes(name));
  let said = isProved ? `✓ ${words.passed}` : `${words.passed} ${words.notProved}`;
  if (held.length === 0) said = words.notAudited;
  if (findings.length > 0) said = isWrong ? `✕ ${words.notPassed}` : words.notChecked;
  const placeOf = (/** @type {Finding} */ { step }) =>
    step !== null && linkIfShown(sight, steps.get(step), `${words.step} ${step}`);
  return [
    element(
      'p',
      { id: 'verdict', class: isWrong && 'wrong' },
      said,
      held.length > 0 && ` ${words.verified} ${held.join(', ')}.`,
    ),
    ...findings.map((finding) => findingAlert(sight, finding, placeOf(finding))),
  ];
}

/** @param {Sight} sight */
export function checksPanel({ data: { checks }, words }) {
  const levels = checks.levels.map(({ name, held }) => {
    const [title, proves, provesNot] = words.levels[name];
    return element(
      'li',
      held ? 'held' : '',
      element('b', '', `${held ? '✓' : '–'} ${title}: ${held ? words.held : words.notShown}`),
      element('p', 'quiet', `${words.proves} ${proves} ${words.provesNot} ${provesNot}`),
    );
  });
  return element(
    'section',
    { id: 'checks', class: 'panel' },
    element('h2', '', words.checks),
    element('ul', 'spaced', ...levels),
    ...checks.notes.map((note) => element('p', { lang: 'en' }, note)),
    element(
      'p',
      'quiet',
      `${words.head} (${words.entry.toLowerCase()} ${checks.entries}): `,
      element('code', '', checks.head),
    ),
    element('p', 'quiet', words.trust),
  );
}
