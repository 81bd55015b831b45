//! The phone's side of the protocol.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use ed25519_dalek::{Signer, SigningKey};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::notes::{DrawNote, Stage, ViewNote, text_of};
use super::{HeardDraw, Testimony, view};
use crate::deal::Seed;
use crate::engine::SIGHT_BYTES;
use crate::json::node::Node;
use crate::json::{paper, read};
use crate::log::chance::Pledge;
use crate::log::signing::{after_move, starts};
use crate::log::{Change, Fault, Hash, Mark, PlayerKey, Signature};
use crate::tournament::VerifyingKey;

/// One player's witness for one evening or table.
///
/// It serializes, with its secret. Save it after each call, and before you send what the call gave.
#[derive(Clone, Serialize, Deserialize)]
pub struct Witness {
    secret: Hash,
    seen: Testimony,
    /// The number of the value that is promised, until a roll call answers that.
    promised: Option<usize>,
    /// Each value of `moves` that it has signed.
    signed: BTreeSet<Hash>,
    /// How far each game has been followed, by its header's hash.
    #[serde(skip)]
    places: HashMap<Hash, Place>,
}

#[derive(Clone)]
struct Place {
    since: u64,
    revision: u64,
    shown: Hash,
    sight: [u8; SIGHT_BYTES],
    note: Option<String>,
}

impl Witness {
    /// `secret` must be random, and used for nothing else.
    pub fn new(secret: Seed) -> Witness {
        let secret = Hash(secret.to_bytes());
        let key = PlayerKey(signing_key(secret).verifying_key().to_bytes());
        let (club, commitment, member, draws, views, doubts) = Default::default();
        let seen = Testimony { version: 1, key, club, commitment, member, draws, views, doubts };
        Witness { secret, seen, promised: None, signed: BTreeSet::new(), places: HashMap::new() }
    }

    /// The `key` to join a table with, or to send to `/key`.
    pub fn key(&self) -> PlayerKey {
        self.seen.key
    }

    /// How often the server has said something that it had not signed, or gone back on it. Tell the player.
    pub fn doubts(&self) -> u32 {
        self.seen.doubts
    }

    fn value(&self, number: usize) -> Hash {
        self.secret.derive("value", &(number as u64).to_le_bytes())
    }

    /// The body of the next request to `/chance`.
    pub fn chance(&self) -> Value {
        let last = self.seen.draws.last();
        json!({
            "after": last.map(|heard| Hash::of(heard.note.as_bytes())),
            "promise": self.promised.map(|number| Pledge::promise_of(self.value(number))),
            "value": last.and_then(|heard| heard.value),
        })
    }

    /// The club's key, as the phone first saw it.
    fn club(&mut self, told: Node<'_>) -> Option<VerifyingKey> {
        self.seen.club = self.seen.club.take().or(told.string().ok());
        VerifyingKey::read(self.seen.club.as_ref()?.as_bytes()).ok()
    }

    /// Takes in an answer of `/chance`. While it gives true a draw is under way, so ask again within a quarter of a second.
    pub fn hear(&mut self, answer: &Value) -> Result<bool, Fault> {
        let answer = Node::root(answer);
        let (club, notes) =
            (self.club(answer.get("club")), answer.get("notes").list(|note| note.string())?);
        self.seen.commitment =
            self.seen.commitment.or(answer.get("commitment").optional(Node::parsed)?);
        self.seen.member =
            self.seen.member.take().or(answer.get("member").optional(Node::string)?);
        let mut is_sound = self.seen.draws.is_empty() || answer.get("follows").flag()?;
        for (place, note) in notes.iter().enumerate() {
            let read = club.as_ref().and_then(|club| DrawNote::read(text_of(note, club)?));
            let Some(read) = read.filter(|it| Some(it.commitment) == self.seen.commitment) else {
                is_sound = false;
                continue;
            };
            if self.seen.draws.iter().any(|heard| heard.note == *note) {
                continue;
            }
            let value =
                self.promised.take_if(|_| read.stage == Stage::Called).map(|it| self.value(it));
            let is_in =
                value.is_some_and(|it| read.promises.contains(&(Pledge::promise_of(it), false)));
            let (note, live) = (note.clone(), place + 1 == notes.len());
            let (left_out, value) = (value.is_some() && !is_in, value.filter(|_| is_in && live));
            self.seen.draws.push(HeardDraw { note, live, value, left_out, agrees: None });
        }
        self.seen.doubts = self.seen.doubts.saturating_add((!is_sound).into());
        let is_gathering = answer.get("gathering").flag()?;
        self.promised = is_gathering.then(|| self.promised.unwrap_or(self.seen.draws.len()));
        Ok(is_gathering || self.seen.draws.last().is_some_and(|heard| heard.value.is_some()))
    }

    /// The rounds that were drawn with dice, each with its dice, of which the player has not been asked.
    pub fn dice_to_confirm(&self) -> Vec<(usize, String)> {
        let open = self.seen.draws.iter().filter(|heard| heard.agrees.is_none());
        open.filter_map(HeardDraw::dice).collect()
    }

    /// Notes whether she saw those dice rolled, after her phone had the roll call.
    pub fn confirm_dice(&mut self, round: usize, agrees: bool) {
        let is_it = |heard: &&mut HeardDraw| heard.dice().is_some_and(|(own, _)| own == round);
        self.seen.draws.iter_mut().filter(is_it).for_each(|heard| heard.agrees = Some(agrees));
    }

    /// Takes in an answer of `/view`, before it is shown. `steps` are any views that are to be shown on the way to it, since
    /// the last. It gives false unless the club has signed that they lead there.
    pub fn see(&mut self, seen: &Value, steps: &[Value]) -> Result<bool, Fault> {
        let seen = Node::root(seen);
        let proof = seen.get("proof");
        if proof.value.is_null() {
            return Ok(false);
        }
        let (note, now) = (proof.get("note").string()?, view::sight(seen.get("visning"))?);
        let (club, head) = (self.club(proof.get("club")), seen.get("head").parsed::<Hash>()?);
        let is_signed = club.is_some_and(|club| text_of(&note, &club).is_some());
        let ViewNote { game, revision, since, shown, head: signed_head, .. } = claim(&note)?;
        let last = self.places.remove(&game);
        let has_gone_back = last.as_ref().is_some_and(|last| revision < last.revision);
        let mut last = last.filter(|last| last.since == since && !has_gone_back);
        if let Some(last) = &mut last {
            let steps = steps.iter().map(|step| view::sight(Node::root(step)));
            for sight in steps.collect::<Result<Vec<_>, _>>()?.into_iter().chain([now]) {
                if sight != last.sight {
                    (last.shown, last.sight) = (last.shown.keying(&sight), sight);
                }
            }
        }
        let follows = last.as_ref().is_some_and(|last| last.shown == shown);
        let own = if follows { shown } else { proof.get("before").parsed::<Hash>()?.keying(&now) };
        let holds = is_signed && own == shown && head == signed_head;
        let is_misled = !follows && last.is_some() && !steps.is_empty();
        self.seen.doubts =
            self.seen.doubts.saturating_add((!holds || is_misled || has_gone_back).into());
        if holds {
            let replaced = last.and_then(|last| last.note).filter(|_| follows);
            self.seen.views.retain(|kept| *kept != note && Some(kept) != replaced.as_ref());
            self.seen.views.push(note.clone());
        }
        let note = Some(note).filter(|_| holds);
        self.places.insert(game, Place { since, revision, shown: own, sight: now, note });
        Ok(holds && follows)
    }

    /// What her moves have come to, if the seat is hers and she has made them all.
    fn own_moves<'a>(&self, note: &'a str) -> Result<ViewNote<'a>, Fault> {
        let claim = claim(note)?;
        let [_, first] = starts(claim.game, claim.seat, claim.since, &self.key());
        match claim.key == self.key() {
            true if claim.moves == first || self.signed.contains(&claim.moves) => Ok(claim),
            true => Err(Fault::malformed(
                "the server has a move in this seat that this witness did not sign",
            )),
            false => Err(Fault::malformed("another key signs for this seat; ask for a new link")),
        }
    }

    /// The `signature` for a body of `/actions` or `/sheet`. `seen` is the answer that [`Witness::see`] last got.
    pub fn sign(&mut self, seen: &Value, body: &Value) -> Result<Signature, Fault> {
        let (seen, body) = (Node::root(seen), Node::root(body));
        let (note, view) = (seen.get("proof").get("note").string()?, seen.get("visning"));
        let ViewNote { game, seat, revision, moves, .. } = self.own_moves(&note)?;
        let place = self.places.get(&game).filter(|place| place.revision == revision);
        let shown =
            place.ok_or_else(|| Fault::malformed("that view is not the last that was seen"))?.shown;
        let motion =
            |key| paper::motion(body.get(key), view.get("totalPoeng").list(read::points)?.len());
        let change = match () {
            () if body.has("propose") => {
                Change::Sheet(Mark::Propose { seat, motion: motion("propose")? })
            }
            () if body.has("confirm") => {
                Change::Sheet(Mark::Confirm { seat, motion: motion("confirm")? })
            }
            () if body.has("dispute") => {
                Change::Sheet(Mark::Dispute { seat, why: body.get("dispute").string()? })
            }
            () => Change::Action(read::action(body.get("handling"))?),
        };
        let round = view::round(view)?;
        let moves = after_move(moves, (revision, shown), &change, |out| out.extend(round));
        self.signed.insert(moves);
        Ok(self.signature_of(moves))
    }

    /// The `signature` for the route `leave` or `stop`.
    pub fn sign_wish(&self, seen: &Value, route: &str) -> Result<Signature, Fault> {
        let note = Node::root(seen).get("proof").get("note").string()?;
        Ok(self.signature_of(self.own_moves(&note)?.moves.derive(route, &[0; 8])))
    }

    fn signature_of(&self, message: Hash) -> Signature {
        Signature(signing_key(self.secret).sign(&message.0).to_bytes())
    }

    /// The witness file, to be saved as `.amlog`. `evidence` is the tournament's `/log` or the game's `/file`, or empty until there is one.
    pub fn file(&self, evidence: &[u8]) -> Vec<u8> {
        self.seen.file(evidence).expect("memory takes any bytes")
    }
}

impl HeardDraw {
    fn dice(&self) -> Option<(usize, String)> {
        match DrawNote::read(&self.note[..=self.note.find("\n\n")?])? {
            DrawNote { round, stage: Stage::Drawn(dice), .. } if !dice.is_empty() => {
                Some((round, dice.into()))
            }
            _ => None,
        }
    }
}

/// What a note says, whether or not it is signed.
fn claim(note: &str) -> Result<ViewNote<'_>, Fault> {
    let text = note.find("\n\n").map_or(note, |end| &note[..=end]);
    ViewNote::read(text).ok_or_else(|| Fault::malformed("the view's note cannot be read"))
}

fn signing_key(secret: Hash) -> SigningKey {
    SigningKey::from_bytes(&secret.derive("key", &[0; 8]).0)
}

impl fmt::Debug for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Witness").field("key", &self.key()).finish_non_exhaustive()
    }
}
