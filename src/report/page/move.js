// What is known about the move on show: the rule, hindsight and a bot's reasons.

/** @param {Sight} sight */
function drawMove(sight) {
  const { frame: { move }, words, lang } = sight;
  const heading = element('h2', '', words.allowed);
  if (!move || !sees(sight, move.seat)) {
    fill('move', heading, element('p', 'quiet', move ? words.privateMove : words.noMove));
    return;
  }
  fill('move', heading, move.options && tokens(move.options), element('p', 'sentence', `${move.rule[lang]}.`),
    ...hindsightParts(sight), ...reasonParts(sight));
}

/**
 * @param {Sight} sight
 * @returns {Child[]}
 */
function hindsightParts({ frame: { hindsight, move }, viewer, words }) {
  if (!hindsight || viewer !== null) return [];
  const heading = element('h2', '', words.hindsight);
  if (hindsight === 'unsolved') return [heading, element('p', 'quiet', words.unsolved)];
  const rows = hindsight.rows.map(({ tricks, cards }) =>
    ({ marked: split(cards).includes(move?.made ?? ''), cells: [tokens(cards), String(tricks)] }));
  return [
    heading,
    element('p', '', hindsight.cost > 0 ? `${words.cost} ${hindsight.cost}` : words.costNothing),
    figures([words.cards, words.sideTricks], rows),
  ];
}

/**
 * @param {Sight} sight
 * @returns {Child[]}
 */
function reasonParts({ frame: { reasons }, words, lang }) {
  if (!reasons) return [];
  const mean = (/** @type {number | null} */ value) =>
    value?.toLocaleString(lang, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  const rows = reasons.candidates.map(({ move, chosen, points, tricks }) =>
    ({ marked: chosen, cells: [tokens(move), mean(points), mean(tricks)] }));
  const weighed = rows.length > 0;
  return [
    element('h2', '', words.reasons),
    element('p', reasons.outcome === 'differs' ? 'wrong' : '', words.outcome[reasons.outcome]),
    weighed && figures([words.move, words.points, words.tricks], rows),
    weighed && reasons.worlds > 0 && element('p', 'quiet', `${words.worlds} ${reasons.worlds}`),
    !weighed && reasons.outcome === 'agrees' && element('p', 'quiet', words.noCandidates),
    element('p', 'quiet', reasons.bot),
  ];
}

/** @param {Sight} sight */
function drawCostly(sight) {
  const { game, words, viewer } = sight;
  if (viewer !== null) {
    fill('costly');
    return;
  }
  const list = element('ul', 'jumps');
  for (const frame of game.frames) {
    const there = { ...sight, frame };
    if (!frame.move?.made || costOf(there) === 0) continue;
    list.append(element('li', '', linkTo(sight, frame,
      cardFace(frame.move.made),
      element('bdi', '', nameOf(there, frame.move.seat)),
      element('span', 'quiet', `${words.round} ${frame.table.round} · ${words.trick} ${frame.table.trickNumber}`),
      element('span', 'badge', `−${costOf(there)}`))));
  }
  const unsolved = game.frames.filter((frame) => frame.hindsight === 'unsolved').length;
  fill('costly',
    element('h2', '', `${words.hindsight}: ${words.costly.toLowerCase()}`),
    element('p', 'quiet', words.hindsightMeans),
    list.hasChildNodes() ? list : element('p', '', words.noneCostly),
    unsolved > 0 && element('p', 'quiet', `${words.unsolvedCount} ${unsolved}`));
}
