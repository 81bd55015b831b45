// Checked by tsc, and never run.
import * as declared from 'amerikaner-replay';
import * as built from '../src/index.js';

export const builtAsDeclared: typeof declared = built;

const state = declared.opprettSpill({ antallSpillere: 5 });
const legal = declared.lovligeHandlinger(state);
if (legal.fase === 'SPILL') declared.utfør(state, { type: 'SPILL', spiller: legal.spiller, kort: legal.kort[0] });
declared.utfør(state, { type: 'VRAK', spiller: 0, kort: ['SA', 'H10'] });
declared.utfør(state, new declared.BotAgent(1, declared.KVALITET_3S).beslutt(state, declared.MAKS_MS_3S));

// @ts-expect-error: there is no such rule
declared.opprettSpill({ spillere: 5 });
// @ts-expect-error: there is no such card
declared.utfør(state, { type: 'SPILL', spiller: 0, kort: 'S1' });
// @ts-expect-error: a view has no hands
declared.spillerVisning(state, 0).hender;
// @ts-expect-error: a view is not a state
declared.velgHandling(declared.spillerVisning(state, 0));
