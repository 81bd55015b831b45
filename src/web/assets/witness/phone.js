// The phone's side of the protocol, as `witness::Witness` is in Rust. js/witness.d.ts says what each method is for.

import { witnessFile } from './file.js';
import { isSigned, readDraw, readView } from './notes.js';
import { fromHex, inBytes, toHex, utf8 } from './signer.js';
import { numbersOf, roundOf, sightOf } from './view.js';
/** @import { DrawNotes, Place, SeenView, Signable, Signer, Visning, WitnessState, WitnessedRound } from './types.d.ts' */

const ZERO = inBytes(0, 8);

export const Phone = class {
  #signer;
  /** @type {Map<string, Place>} */
  #places = new Map();

  /**
   * @param {Signer} signer
   * @param {WitnessState | Uint8Array} from
   */
  constructor(signer, from) {
    this.#signer = signer;
    if ('secret' in from) {
      /** @type {WitnessState} */
      this.state = from;
      return;
    }
    if (from.length !== 32) throw new RangeError('a witness needs 32 random bytes');
    const key = toHex(signer.publicKey(signer.derive(from, 'key', ZERO)));
    this.state = {
      secret: toHex(from),
      seen: { version: 1, key, club: null, commitment: null, member: null, draws: [], views: [], doubts: 0 },
      promised: null,
      signed: [],
    };
  }

  get key() {
    return this.state.seen.key;
  }

  get doubts() {
    return this.state.seen.doubts;
  }

  /** @param {number} number */
  #value(number) {
    return toHex(this.#signer.derive(fromHex(this.state.secret), 'value', inBytes(number, 8)));
  }

  /** @param {string} value */
  #promise(value) {
    return toHex(this.#signer.derive(fromHex(value), 'promise', ZERO));
  }

  /** @param {Uint8Array} message */
  #signature(message) {
    return toHex(this.#signer.sign(this.#signer.derive(fromHex(this.state.secret), 'key', ZERO), message));
  }

  chance() {
    const [{ promised }, last] = [this.state, this.state.seen.draws.at(-1)];
    return {
      after: last ? toHex(this.#signer.hash(utf8(last.note))) : null,
      promise: promised === null ? null : this.#promise(this.#value(promised)),
      value: last?.value ?? null,
    };
  }

  /** @param {DrawNotes} answer */
  hear({ club, commitment, member, gathering, follows, notes }) {
    const [{ state }, { seen }] = [this, this.state];
    seen.club ??= club;
    seen.commitment ??= commitment;
    seen.member ??= member;
    let isSound = seen.draws.length === 0 || follows;
    for (const [place, note] of notes.entries()) {
      const read = isSigned(this.#signer, note, seen.club) ? readDraw(note) : null;
      isSound &&= read?.commitment === seen.commitment;
      if (read?.commitment !== seen.commitment || seen.draws.some((heard) => heard.note === note)) continue;
      const value = read.stage === 'called' && state.promised !== null ? this.#value(state.promised) : null;
      const [isIn, live] = [value !== null && read.lines.includes(this.#promise(value)), place + 1 === notes.length];
      seen.draws.push({
        note,
        live,
        value: isIn && live ? value : null,
        leftOut: value !== null && !isIn,
        agrees: null,
      });
      if (value !== null) state.promised = null;
    }
    seen.doubts += Number(!isSound);
    state.promised = gathering ? (state.promised ?? seen.draws.length) : null;
    return gathering || Boolean(seen.draws.at(-1)?.value);
  }

  /** @returns {WitnessedRound[]} */
  rounds() {
    const all = this.state.seen.draws.map((heard) => ({ ...heard, read: readDraw(heard.note) }));
    return all.flatMap(({ read, agrees }) => {
      if (read?.stage !== 'drawn') return [];
      const called = all.find((it) => it.read?.call === read.call);
      const sent = called?.value && (read.lines.includes(this.#promise(called.value)) ? 'in' : 'lost');
      return [{ round: read.round, dice: read.dice, agrees, part: sent || (called?.leftOut ? 'left-out' : 'absent') }];
    });
  }

  /**
   * @param {number} round
   * @param {boolean} agrees
   */
  confirmDice(round, agrees) {
    for (const heard of this.state.seen.draws) {
      const read = readDraw(heard.note);
      if (read?.round === round && read.dice) heard.agrees = agrees;
    }
  }

  /**
   * @param {SeenView} view
   * @param {Visning[]} steps
   */
  see({ proof, head, visning }, steps = []) {
    const [{ seen }, claim] = [this.state, proof && readView(proof.note)];
    seen.doubts += Number(Boolean(proof) && !claim);
    if (!proof || !claim) return false;
    const [{ game, revision, since }, now] = [claim, sightOf(visning)];
    const known = this.#places.get(game);
    const hasGoneBack = known !== undefined && revision < known.revision;
    const last = known?.since === since && !hasGoneBack ? known : undefined;
    for (const sight of last ? [...steps.map(sightOf), now] : []) {
      if (last && toHex(sight) !== last.sight)
        [last.shown, last.sight] = [this.#signer.keyed(last.shown, sight), toHex(sight)];
    }
    const follows = last !== undefined && toHex(last.shown) === claim.shown;
    const shown = follows ? last.shown : this.#signer.keyed(fromHex(proof.before), now);
    seen.club ??= proof.club;
    const isKnown = seen.views.includes(proof.note);
    const holds =
      toHex(shown) === claim.shown && head === claim.head && (isKnown || isSigned(this.#signer, proof.note, seen.club));
    seen.doubts += Number(!holds || hasGoneBack || (!follows && last !== undefined && steps.length > 0));
    if (holds)
      seen.views = [
        ...seen.views.filter((kept) => kept !== proof.note && !(follows && kept === last.note)),
        proof.note,
      ];
    this.#places.set(game, { since, revision, shown, sight: toHex(now), note: holds ? proof.note : null });
    return holds && follows;
  }

  /** @param {SeenView} view */
  hindrance({ proof }) {
    const claim = proof && readView(proof.note);
    if (!claim) return 'no-key';
    if (claim.key !== this.key) return 'other-key';
    const start = this.#signer.derive(
      fromHex(claim.game),
      'seat',
      [claim.seat],
      inBytes(claim.since, 8),
      fromHex(this.key),
    );
    const isOwn =
      this.state.signed.includes(claim.moves) || claim.moves === toHex(this.#signer.derive(start, 'moves', ZERO));
    return isOwn ? null : 'forged';
  }

  /** @param {SeenView} view */
  #ownMoves(view) {
    const [hindrance, claim] = [this.hindrance(view), readView(view.proof?.note ?? '')];
    if (hindrance || !claim) throw new Error(`this witness cannot sign for the seat: ${hindrance}`);
    return claim;
  }

  /**
   * @param {SeenView} view
   * @param {Signable} body
   */
  sign(view, body) {
    const { game, revision, moves } = this.#ownMoves(view);
    const place = this.#places.get(game);
    if (place?.revision !== revision) throw new Error('that view is not the last that was seen');
    const [numbers, round] = [numbersOf(body, view.visning.totalPoeng.length), roundOf(view.visning)];
    const next = this.#signer.derive(fromHex(moves), 'move', inBytes(revision, 8), place.shown, numbers, round);
    this.state.signed.push(toHex(next));
    return this.#signature(next);
  }

  /**
   * @param {SeenView} view
   * @param {'leave' | 'stop'} route
   */
  signWish(view, route) {
    return this.#signature(this.#signer.derive(fromHex(this.#ownMoves(view).moves), route, ZERO));
  }

  /** @param {Uint8Array} evidence */
  file(evidence = new Uint8Array()) {
    return witnessFile(this.#signer, this.state.seen, evidence);
  }
};
