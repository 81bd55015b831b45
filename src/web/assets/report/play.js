// The screen that steps through the game. What can hold the focus or a scroll position outlives a step.
import { element, fill } from '../shared/dom.js';
import { menu } from '../shared/menu.js';
import { board, caption } from './board.js';
import { controls } from './controls.js';
import { starts } from './frames.js';
import { costlyList, moveParts } from './move.js';
import { linkTo, markCurrent } from './sight.js';
/** @import { Frame, Sight } from './types.d.ts' */

/**
 * @param {Sight} firstSight
 * @param {(index: number) => void} goTo
 */
export function playScreen(firstSight, goTo) {
  const { frames } = firstSight;
  let [sight, frame] = [firstSight, frames[0]];
  /** @type {Map<number, HTMLAnchorElement>} */
  let costlyLinks = new Map();

  /**
   * @param {(frame: Frame) => number | null} numberOf
   * @param {(number: number) => string} label
   */
  const jumps = (numberOf, label) =>
    [...starts(frames, numberOf)].map(([number, index]) =>
      markCurrent(linkTo(sight, index, label(number)), number === numberOf(frame)),
    );
  const rounds = menu('to-round', () => jumps(({ round }) => round, String));
  const tricks = menu('to-trick', () =>
    jumps(
      ({ round, trick }) => (round === frame.round ? trick : null),
      (trick) => (trick > 0 ? String(trick) : sight.words.auction),
    ),
  );

  const back = element('a', { id: 'to-summary', class: 'button' });
  const [moment, help] = [
    element('span', { id: 'moment', class: 'quiet' }),
    element('p', { id: 'help', class: 'quiet' }),
  ];
  const told = element('div', { id: 'caption', 'aria-live': 'polite', tabindex: -1 });
  const table = element('div', { id: 'table' });
  const move = element('section', { id: 'move', class: 'panel', tabindex: 0 });
  const costly = element('section', { id: 'costly', class: 'panel' });
  const steps = controls(frames, table, goTo);
  const node = element(
    'div',
    { id: 'play' },
    element('div', 'stage', element('div', 'where', back, rounds.node, tricks.node, moment), told, table),
    element('div', 'aside', move, costly),
    help,
    steps.node,
  );

  return {
    node,
    caption: told,
    onKey: steps.onKey,
    /** @param {Sight} next */
    setSight(next) {
      sight = next;
      const { words, viewer } = sight;
      const list = viewer === 'all' ? costlyList(sight) : { parts: [], links: new Map() };
      costlyLinks = list.links;
      fill(costly, ...list.parts);
      fill(back, words.summary);
      fill(help, words.help, viewer === 'all' && ` ${words.hindsight}: ${words.hindsightMeans}`);
      back.href = linkTo(sight, null).href;
      move.ariaLabel = words.thisMove;
      steps.relabel(sight);
    },
    /** @param {number} index */
    draw(index) {
      const { words } = sight;
      frame = frames[index];
      const round = `${words.round} ${frame.round}`;
      const trick = frame.trick > 0 ? `${words.trick} ${frame.trick}` : words.auction;
      const number = frame.step === undefined ? `${words.entry} ${frame.entry}` : `${words.step} ${frame.step}`;
      for (const { close } of [rounds, tricks]) close();
      fill(rounds.label, round);
      fill(tricks.label, trick);
      fill(moment, number);
      fill(told, ...caption(sight, frame));
      fill(table, board(sight, frame));
      fill(move, ...moveParts(sight, frame));
      costlyLinks.forEach((link, at) => markCurrent(link, at === index));
      steps.showPlace(index, `${round}, ${trick}, ${number}`);
    },
  };
}
