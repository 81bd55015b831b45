// Agreement with what amerikaneren-motor recorded. It also runs beside the packed package.
import assert from 'node:assert/strict';
import { lovligeHandlinger, lovligeKort, opprettSpill, spillerVisning, utfør } from 'amerikaner-replay';

const ADDED = ['regler', 'spilteRunder', 'budhistorikk', 'kanEtterlyse'];

/** The value with its sets of cards sorted, and without the fields that we add. */
function comparable(value) {
  if (Array.isArray(value))
    return value[0]?.farge ? value.map((card) => card.farge + card.verdi).sort() : value.map(comparable);
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => !ADDED.includes(key))
      .map(([key, field]) => [key, comparable(field)]),
  );
}

export const assertAlike = (ours, theirs) => assert.deepEqual(comparable(ours), comparable(theirs));

/** The state after these lines, whose events, and any legal actions and views, must be ours. */
export function playOn(state, lines) {
  for (const line of lines) {
    if (line.lovlige) assertAlike(lovligeHandlinger(state), line.lovlige);
    const outcome = utfør(state, line.handling);
    assert.deepEqual(outcome.hendelser, line.hendelser);
    state = outcome.state;
    line.visninger?.forEach((view, seat) => {
      assertAlike(spillerVisning(state, seat), view);
      assertAlike(lovligeKort(state, seat), view.lovligeKort);
    });
  }
  return state;
}

export const replay = ([first, ...lines]) => playOn(opprettSpill(first.regler, first.frø), lines);

export function checkSavedState({ after_step: step, state }, lines) {
  assertAlike(replay(lines.slice(0, step + 2)), state);
  playOn(state, lines.slice(step + 2));
}

export function checkRefusal({ regler, frø, handlinger, ulovlig, feil }) {
  const state = handlinger.reduce((state, handling) => utfør(state, handling).state, opprettSpill(regler, frø));
  assert.throws(() => utfør(state, ulovlig), { name: 'AmerikanerError', code: feil, message: /REGLER\.md § \d/ });
}
