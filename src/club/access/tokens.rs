//! Making and recognising the tokens of games and tournaments, which are stored nowhere.
//!
//! Each begins with a pass for its game or tournament. That is checked without reading the game, so
//! neither an error nor a delay tells a stranger whether it exists.

use super::Actor;
use crate::club::subject::{GameId, MemberNumber, Scope, TournamentName};
use crate::club::tables::away_from;
use crate::club::{Club, Refusal};
use crate::deal::Seed;
use crate::log::{GameLog, Origin, Player};
use crate::rules::Seat;
use crate::store::StoreError;
use crate::store::kept::TOKEN_SALT;
use crate::tournament::Evening;

const PASS_BYTES: usize = 16;

/// A digest of the operator's token, so that the token itself cannot be printed.
#[derive(Clone, Debug)]
pub(crate) struct OperatorToken {
    digest: Seed,
    deputy: Option<Seed>,
}

impl OperatorToken {
    pub(crate) fn new(token: &str) -> Option<OperatorToken> {
        let is_sound =
            (16..=1024).contains(&token.len()) && token.bytes().all(|byte| byte.is_ascii_graphic());
        is_sound.then(|| OperatorToken { digest: digest(token), deputy: None })
    }

    /// Lets in the holder of this token as the operator too. No seat's token depends on it.
    #[cfg(feature = "cli")]
    pub(crate) fn add_deputy(&mut self, token: &str) {
        self.deputy = Some(digest(token));
    }

    pub(crate) fn is(&self, token: &str) -> bool {
        let given = digest(token);
        [self.digest].into_iter().chain(self.deputy).any(|known| same_digest(given, known))
    }
}

/// Who follows a tournament with a link of its own.
#[derive(Clone, Copy)]
pub(in crate::club) enum Guest {
    Player(MemberNumber),
    /// With the number of its links that were revoked.
    Projector(u32),
}

/// The secret that tokens are derived from.
pub(in crate::club) struct Tokens(Seed);

impl Tokens {
    pub(in crate::club) fn of_seat(&self, log: &GameLog, seat: Seat) -> Option<String> {
        self.seat_secret(log, seat).map(|secret| self.game_pass(log.id()) + &pass(secret))
    }

    /// It leads to the seat's token, and is revoked with it.
    pub(in crate::club) fn link_to_seat(&self, log: &GameLog, seat: Seat) -> Option<String> {
        let secret = self.seat_secret(log, seat)?.derive("seat link", 0);
        Some(self.game_pass(log.id()) + &pass(secret))
    }

    pub(in crate::club) fn of_spectators(&self, log: &GameLog) -> String {
        let secret = log.header().key.derive_from("spectator token", &self.0.to_bytes());
        self.game_pass(log.id()) + &pass(after_revocations(secret, log, None))
    }

    pub(in crate::club) fn invitation_to(&self, log: &GameLog) -> String {
        self.game_pass(log.id())
            + &pass(log.header().key.derive_from("invitation", &self.0.to_bytes()))
    }

    /// It opens the report with this seat's cards, or with all. It is revoked with the spectators' token.
    pub(in crate::club) fn of_reviewers(&self, log: &GameLog, seat: Option<Seat>) -> String {
        let secret = log.header().key.derive_from("report link", &self.0.to_bytes());
        let own = secret.derive("seat", seat.map_or(0, |seat| seat.index() as u64 + 1));
        self.game_pass(log.id()) + &pass(after_revocations(own, log, None))
    }

    pub(in crate::club) fn of_guest(&self, evening: &Evening, guest: Guest) -> String {
        let (number, lost_links) = match guest {
            Guest::Player(MemberNumber(number)) => {
                (number as u16, evening.members()[number].lost_links)
            }
            Guest::Projector(lost_links) => (u16::MAX, lost_links),
        };
        let input =
            [&evening.opening().hash().0[..], &number.to_le_bytes(), &lost_links.to_le_bytes()];
        let own = pass(self.0.derive_from("guest token", &input.concat()));
        format!("{}{number:04x}{own}", self.tournament_pass(evening.name()))
    }

    /// A bot needs no token, and the key of a game that is not live is no secret.
    fn seat_secret(&self, log: &GameLog, seat: Seat) -> Option<Seed> {
        self.secret_of(log.players().get(seat.index())?, log, seat)
    }

    fn secret_of(&self, player: &Player, log: &GameLog, seat: Seat) -> Option<Seed> {
        if player.bot.is_some() || log.header().origin() != Origin::Live {
            return None;
        }
        let mut input = self.0.to_bytes().to_vec();
        input.extend([seat.index() as u8, player.name.is_some().into()]);
        input.extend(player.name.as_deref().unwrap_or_default().bytes());
        Some(after_revocations(log.header().key.derive_from("seat token", &input), log, Some(seat)))
    }

    fn of_absentee(&self, log: &GameLog, seat: Seat) -> Option<String> {
        let secret = self.secret_of(&away_from(log, seat)?, log, seat)?;
        Some(self.game_pass(log.id()) + &pass(secret))
    }

    fn holder_in_game(&self, token: &str, log: &GameLog) -> Option<Actor> {
        let seat_with = |make: fn(&Tokens, &GameLog, Seat) -> Option<String>| {
            let mut seats = log.game().table().rules().seats();
            seats.find(|&seat| make(self, log, seat).is_some_and(|own| same(token, &own)))
        };
        let id = || GameId::from(log.id());
        (seat_with(Tokens::of_seat).map(|seat| Actor::Seat(id(), seat)))
            .or_else(|| same(token, &self.of_spectators(log)).then(|| Actor::Spectator(id())))
            .or_else(|| seat_with(Tokens::link_to_seat).map(|seat| Actor::Invited(id(), seat)))
            .or_else(|| same(token, &self.invitation_to(log)).then(|| Actor::Guest(id())))
            .or_else(|| {
                let mut sights = log.game().table().rules().seats().map(Some).chain([None]);
                let sight = sights.find(|&seat| same(token, &self.of_reviewers(log, seat)))?;
                Some(Actor::Reviewer(id(), sight))
            })
            .or_else(|| seat_with(Tokens::of_absentee).map(|seat| Actor::Away(id(), seat)))
    }

    fn is_for(&self, token: &str, scope: Scope<'_>) -> bool {
        let own = match scope {
            Scope::Club => return false,
            Scope::Game(id) => self.game_pass(id),
            Scope::Tournament(name) => self.tournament_pass(name),
        };
        token.get(..2 * PASS_BYTES).is_some_and(|pass| same(pass, &own))
    }

    fn tournament_pass(&self, name: &str) -> String {
        pass(self.0.derive_from("tournament pass", name.as_bytes()))
    }

    fn game_pass(&self, id: &str) -> String {
        pass(self.0.derive_from("game pass", id.as_bytes()))
    }
}

impl Club {
    /// Whose token this is. Nobody but the club's own people is told that a game does not exist.
    pub(crate) fn identify(&self, token: &str, scope: Scope<'_>) -> Result<Actor, Refusal> {
        let Some(operator) = &self.host.set_up.operator else { return Ok(Actor::Stranger) };
        if operator.is(token) {
            return Ok(Actor::Operator);
        }
        if let Some(actor) = self.staff_with(token)? {
            return Ok(actor);
        }
        if scope == Scope::Club || token.len() < 4 * PASS_BYTES {
            return Ok(Actor::Stranger);
        }
        // Releases without the salt have handed out tokens that are still good.
        let tokens = match Tokens(operator.digest) {
            unsalted if unsalted.is_for(token, scope) => Some(unsalted),
            _ => self.tokens()?.filter(|tokens| tokens.is_for(token, scope)),
        };
        let actor = match (tokens, scope) {
            (Some(tokens), Scope::Game(id)) => {
                let in_game = || self.store.read(id, |log| tokens.holder_in_game(token, log));
                let found = match in_game() {
                    Err(StoreError::NoSuchGame(_)) => match self.waiting_table(id)? {
                        Some(table) => Ok(tokens.holder_in_game(token, &table.game()?)),
                        // It may have started meanwhile.
                        None => in_game(),
                    },
                    found => found,
                };
                match found {
                    Err(StoreError::NoSuchGame(_) | StoreError::Erased(_)) => None,
                    actor => actor?,
                }
            }
            (Some(tokens), Scope::Tournament(name)) => self.guest_with(&tokens, token, name)?,
            _ => None,
        };
        Ok(actor.unwrap_or(Actor::Stranger))
    }

    fn guest_with(
        &self,
        tokens: &Tokens,
        token: &str,
        name: &TournamentName,
    ) -> Result<Option<Actor>, Refusal> {
        let evening = &self.board(name)?.evening;
        let digits = token.get(2 * PASS_BYTES..2 * PASS_BYTES + 4).unwrap_or_default();
        let (guest, actor) = match usize::from_str_radix(digits, 16).map(MemberNumber) {
            Ok(number) if number.0 < evening.members().len() => {
                (Guest::Player(number), Actor::Player(name.clone(), number))
            }
            _ => (self.projector_of(evening)?, Actor::Projector(name.clone())),
        };
        Ok(same(token, &tokens.of_guest(evening, guest)).then_some(actor))
    }

    /// None unless the club knows its operator's token.
    pub(in crate::club) fn tokens(&self) -> Result<Option<Tokens>, Refusal> {
        let Some(operator) = &self.host.set_up.operator else { return Ok(None) };
        Ok(Some(Tokens(self.salt()?.derive_from("salted token", &operator.digest.to_bytes()))))
    }

    pub(in crate::club) fn served_tokens(&self) -> Result<Tokens, Refusal> {
        self.tokens()?.ok_or_else(|| Refusal::failed("only a server hands out tokens"))
    }

    /// The store's own secret. Without it, a player could test guesses at the operator's token against her own.
    pub(super) fn salt(&self) -> Result<Seed, Refusal> {
        if let Some(salt) = self.host.salt.get() {
            return Ok(*salt);
        }
        let offer = Seed::random().map_err(Refusal::failed)?.reveal();
        let kept = digest(self.store.keep(TOKEN_SALT, &offer)?.trim());
        Ok(*self.host.salt.get_or_init(|| kept))
    }
}

fn after_revocations(secret: Seed, log: &GameLog, holder: Option<Seat>) -> Seed {
    match log.revocations(holder) {
        0 => secret,
        count => secret.derive("revocation", count.into()),
    }
}

pub(super) fn pass(secret: Seed) -> String {
    hex::encode(&secret.to_bytes()[..PASS_BYTES])
}

fn digest(token: &str) -> Seed {
    Seed::from_bytes([0; 32]).derive_from("token", token.as_bytes())
}

pub(super) fn same(one: &str, other: &str) -> bool {
    same_digest(digest(one), digest(other))
}

/// BLAKE3's hashes compare in constant time, which arrays do not.
fn same_digest(one: Seed, other: Seed) -> bool {
    blake3::Hash::from(one.to_bytes()) == blake3::Hash::from(other.to_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::log::{Change, Header, Setup};
    use crate::{Deals, Rules};

    #[test]
    fn a_token_follows_its_player_its_key_and_its_secret() {
        let tokens = Tokens(digest("one"));
        let setup = Setup::new("g", Rules::STANDARD, Deals::Original(1));
        let live = |key| GameLog::new(Header::live(setup.clone(), Seed::for_simulation(key)));
        let (mut log, seat) = (live(1).unwrap(), Seat::new(2).unwrap());
        let token = tokens.of_seat(&log, seat).unwrap();
        assert_eq!(tokens.holder_in_game(&token, &log), Some(Actor::Seat("g".into(), seat)));
        assert_eq!(tokens.holder_in_game(&token, &live(2).unwrap()), None);
        assert_eq!(Tokens(digest("other")).holder_in_game(&token, &log), None);

        log.append(&Change::Player { seat, player: Player::named("Åse") }.into()).unwrap();
        assert_eq!(tokens.holder_in_game(&token, &log), None);
    }
}
