// The card table, and the line above it that tells what happened.

/** @param {Sight} sight */
function drawCaption(sight) {
  const { frame, words, lang } = sight;
  const { round, trickNumber } = frame.table;
  const place = [`${words.round} ${round}`, trickNumber > 0 && `${words.trick} ${trickNumber}`];
  const number = typeof frame.step === 'number' ? `${words.step} ${frame.step}` : `${words.entry} ${frame.entry}`;
  const cost = costOf(sight);
  fill('caption',
    element('p', 'place', `${present(place).join(' · ')} · `, linkTo(sight, frame, number),
      cost > 0 && element('span', 'badge', `${words.hindsight}: −${cost}`)),
    element('p', 'told', frame.text[lang]),
    frame.fault && element('p', 'wrong', findingText(sight, frame.fault)));
}

/** @param {Sight} sight */
function drawTable(sight) {
  const { seats } = sight.frame.table;
  byId('table').className = `seats-${seats.length}`;
  fill('table', contractLine(sight), ...seats.map((_, seat) => seatBox(sight, seat)), centre(sight));
}

/**
 * A seat's place, clockwise from the reader's at the bottom.
 * @param {Sight} sight
 * @param {number} seat
 */
function placeOf({ frame, viewer }, seat) {
  const count = frame.table.seats.length;
  return (seat - (viewer ?? 0) + count) % count;
}

/** @param {Sight} sight */
function contractLine(sight) {
  const { frame: { table }, words } = sight;
  const fact = (/** @type {string} */ label, /** @type {Child} */ value) =>
    value && element('span', 'fact', label, value);
  const faceDown = sees(sight, table.discarder) && table.faceDown;
  return element('div', 'contract',
    fact(words.bid, table.bid && element('b', '', table.bid)),
    fact(words.trump, table.trump && cardFace(table.trump)),
    fact(words.called, table.called && cardFace(table.called)),
    fact(table.discarder === null ? words.kitty : words.discard, faceDown && tokens(faceDown)));
}

/**
 * @param {Sight} sight
 * @param {number} seat
 */
function roleOf(sight, seat) {
  const { frame: { table }, words } = sight;
  if (seat === table.declarer) return words.declarer;
  if (seat === table.partner) return words.partner;
  if (seat === table.secretPartner && sees(sight, seat)) return words.secretPartner;
  return seat === table.dealer && table.declarer === null ? words.dealer : '';
}

/**
 * @param {Sight} sight
 * @param {number} seat
 */
function seatBox(sight, seat) {
  const { frame, words } = sight;
  const { tricks, score } = frame.table.seats[seat];
  const name = element('div', 'name', element('i', `dot seat-${seat}`), element('bdi', '', nameOf(sight, seat)));
  name.title = nameOf(sight, seat);
  const role = roleOf(sight, seat);
  const box = element('div', `seat place-${placeOf(sight, seat)} ${frame.move?.seat === seat ? 'acting' : ''}`,
    name,
    element('div', 'role', role),
    element('div', 'tally', `${words.tricks} ${tricks} · ${words.points} ${score.toLocaleString(sight.lang)}`),
    hand(sight, seat));
  box.dataset.seat = String(seat);
  return box;
}

/**
 * The seat that moved shows the hand that it chose from.
 * @param {Sight} sight
 * @param {number} seat
 */
function hand(sight, seat) {
  const { move, table } = sight.frame;
  const cards = split(table.seats[seat].hand);
  if (!sees(sight, seat)) {
    const backs = element('div', 'hand backs', ...cards.map(() => element('span', 'card back')));
    backs.role = 'img';
    backs.ariaLabel = `${sight.words.hiddenCards}: ${cards.length}`;
    return backs;
  }
  const held = move?.seat === seat && move.held;
  if (!held) return element('div', 'hand', ...cards.map((card) => cardFace(card)));
  const [legal, given] = [split(held.legal), split(held.given)];
  const look = (/** @type {string} */ card) => `${legal.includes(card) ? 'legal' : 'barred'} ${given.includes(card) ? 'given' : ''}`;
  return element('div', 'hand', ...split(held.hand).map((card) => cardFace(card, look(card))));
}

/**
 * The trick, or the bids, each on its seat's side.
 * @param {Sight} sight
 */
function centre(sight) {
  const { table, move } = sight.frame;
  const lay = (/** @type {number} */ seat, /** @type {HTMLElement} */ thing) => {
    const angle = (2 * Math.PI * placeOf(sight, seat)) / table.seats.length;
    thing.style.left = `${50 - 33 * Math.sin(angle)}%`;
    thing.style.top = `${50 + 31 * Math.cos(angle)}%`;
    return thing;
  };
  const bids = table.seats.map(({ bid }, seat) => bid && lay(seat, element('span', 'token', bid)));
  const cards = table.trick.map(([seat, card]) => {
    const costly = seat === move?.seat && costOf(sight) > 0;
    return lay(seat, cardFace(card, `${seat === table.winner ? 'winner' : ''} ${costly ? 'costly' : ''}`));
  });
  return element('div', 'centre', ...bids, ...cards);
}
