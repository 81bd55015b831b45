// A director's first screen.
import { element } from '../shared/dom.js';
import { ask } from './api.js';
import { address, button, field, form, linkTo, panel, picker, redraw, row } from './controls.js';
import { botSeat, newId, ownName, startGame } from './new-game.js';
import { followPresets, houseOf, rulesFields, rulesOf, seatsField } from './rules-form.js';
import { seatsPanel } from './seats.js';
import { shell } from './shell.js';
import { kept } from './storage.js';
import { keptWitnessPanel } from './witness-panel.js';
/** @import { Listed, Screen } from './types.d.ts' */

/** A table's clock starts at the draw, and people must first find their seats. */
const BANK_MINUTES = 5;

/** @param {Screen} screen */
export const showHome = async (screen) => {
  const { words, director: token, signal } = screen;
  const main = shell(screen, 'Amerikaner');
  /** @type {{ tournaments: Listed[] }} */
  const { tournaments } = await ask('tournaments', { token, signal });
  const tile = (/** @type {string} */ sign, /** @type {string} */ title, /** @type {string} */ hint) =>
    element(
      'span',
      'tile-text',
      element('i', { 'aria-hidden': 'true' }, `${sign}\ufe0e`),
      element('b', '', title),
      element('small', '', hint),
    );
  const [id, rules] = [newId(), rulesOf(kept('choices game', undefined))];
  const bots = Array.from({ length: rules.antallSpillere - 1 }, botSeat);
  const quickly = () => startGame(screen, { id, regler: rules, spillere: [{ name: ownName(words) }, ...bots] });
  const open = tournaments.filter(({ closed }) => !closed).map(({ name }) => linkTo({ desk: name }, name, ''));
  redraw(
    main,
    element(
      'nav',
      { class: 'tiles', 'aria-label': words.menu },
      button('quick', tile('♠', words.playBots, words.playBotsHint), quickly, 'tile first'),
      linkTo({ new: 'game' }, tile('♥', words.newGame, words.newGameHint), 'tile'),
      linkTo({ new: 'sheet' }, tile('♣', words.newSheet, words.newSheetHint), 'tile'),
      linkTo({ tournament: 'new' }, tile('♦', words.newTournament, words.newTournamentHint), 'tile'),
      linkTo({ archive: 'games' }, tile('≡', words.archive, words.archiveHint), 'tile'),
    ),
    seatsPanel(screen),
    ...(open.length > 0
      ? [panel(words.goOn, element('ul', 'list', ...open.map((link) => element('li', '', link))))]
      : []),
    keptWitnessPanel(screen),
    row(
      linkTo({ people: 'all' }, words.people, 'button plain quiet'),
      linkTo({ access: 'all' }, words.access, 'button plain quiet'),
    ),
  );
};

/** @param {Screen} screen */
export const showNewTournament = async (screen) => {
  const { words, director: token, signal } = screen;
  /** @type {{ tournaments: Listed[] }} */
  const { tournaments } = await ask('tournaments', { token, signal });
  const today = new Date().toLocaleDateString('sv');
  const names = [today, ...tournaments.map((_, place) => `${today}-${place + 2}`)];
  const free = names.find((name) => tournaments.every((other) => other.name !== name)) ?? today;
  /** @type {[number, string][]} */
  const clocks = [30, 60, 120].map((seconds) => [seconds, words.withBank(seconds, BANK_MINUTES)]);
  const open = async (/** @type {Record<string, string>} */ values) => {
    const { name, scoring, pairing, fill, paper, clock } = values;
    const body = {
      name: name.trim(),
      scoring,
      pairing,
      regler: rulesOf(values),
      fill: fill ? 'regular' : null,
      paper: Boolean(paper) && houseOf(values),
      clock: Number(clock) && !paper ? { moveMs: Number(clock) * 1000, bankMs: BANK_MINUTES * 60_000 } : null,
    };
    location.hash = address({ desk: (await ask('tournaments', { token, signal, body })).opening.name });
  };
  shell(screen, words.newTournament).append(
    panel(
      null,
      followPresets(
        form(
          words.open,
          open,
          field(words.name, 'name', { required: '', maxlength: 40, value: free }),
          picker(words.scoring, 'scoring', Object.entries(words.scorings), 'placement'),
          element(
            'div',
            'pair',
            picker(words.pairing, 'pairing', Object.entries(words.pairings), 'rotate'),
            seatsField(words.tableSize),
          ),
          field(words.fill, 'fill', { type: 'checkbox' }),
          field(words.paper, 'paper', { type: 'checkbox' }),
          field(words.roundsConfirmed, 'confirm', { type: 'checkbox', checked: '' }),
          picker(words.tournamentClock, 'clock', [[0, words.none], ...clocks], 60),
          ...rulesFields(words, true),
        ),
      ),
    ),
  );
};
