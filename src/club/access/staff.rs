//! The tokens that can be listed and revoked: directors', readers' and projectors'.

use super::ledger::{Grant, Ledger, Line, Role};
use super::tokens::{pass, same};
use super::{Actor, Guest};
use crate::club::answer::{Invitation, ListedToken, NewToken};
use crate::club::subject::TokenId;
use crate::club::{Club, Refusal};
use crate::deal::Seed;
use crate::json::composed;
use crate::lang::words;
use crate::log::Hash;
use crate::tournament::Evening;
use crate::tournament::evening::check_text;

const PREFIX: &str = "club-";
const CODE_LASTS_MS: u64 = 60 * 60 * 1000;
const MAX_NAME_BYTES: usize = 180;
const MAX_TOKENS: usize = 1000;

fn id_of(token: Hash) -> String {
    format!("{token:.12}")
}

fn projector_id(evening: &Evening, lost_links: u32) -> String {
    format!("projector-{:.12}-{lost_links}", evening.opening().hash())
}

impl Ledger {
    fn in_force(&self) -> impl Iterator<Item = &Grant> {
        self.grants.values().filter(|grant| !self.revoked.contains(&id_of(grant.token)))
    }

    fn lost_links(&self, evening: &Evening) -> u32 {
        (0..).take_while(|&count| self.revoked.contains(&projector_id(evening, count))).count()
            as u32
    }
}

impl Club {
    pub(super) fn staff_with(&self, token: &str) -> Result<Option<Actor>, Refusal> {
        if !token.starts_with(PREFIX) {
            return Ok(None);
        }
        let hash = Hash::of(token.as_bytes());
        self.ledger(|ledger| {
            let (grant, id) = (ledger.grants.get(&hash)?, id_of(hash));
            match grant.role {
                _ if ledger.revoked.contains(&id) => None,
                Role::Director => Some(Actor::Director { id, name: grant.name.clone() }),
                Role::Reader => Some(Actor::Reader),
                Role::Projector => None,
            }
        })
    }

    pub(in crate::club) fn projector_of(&self, evening: &Evening) -> Result<Guest, Refusal> {
        self.ledger(|ledger| Guest::Projector(ledger.lost_links(evening)))
    }

    /// A code is its end, some chance and its inviter, signed. Nothing is stored until it is used.
    pub(in crate::club) fn invite(&self, actor: &Actor) -> Result<Invitation, Refusal> {
        let expires = self.now() + CODE_LASTS_MS;
        let chance = pass(Seed::random().map_err(Refusal::failed)?);
        let inviter = if let Actor::Director { id, .. } = actor { id } else { "" };
        let text = format!("{expires:x}.{chance:.8}.{inviter}");
        Ok(Invitation { code: format!("{text}.{}", self.signature(&text)?), expires })
    }

    fn signature(&self, text: &str) -> Result<String, Refusal> {
        Ok(pass(self.salt()?.derive_from("invitation", text.as_bytes())))
    }

    /// The same device gets the same token again, since the first answer may have been lost.
    pub(in crate::club) fn redeem(
        &self,
        code: &str,
        name: &str,
        device: &str,
    ) -> Result<NewToken, Refusal> {
        let (text, signature) = code.rsplit_once('.').ok_or(Refusal::CodeSpent)?;
        let [expires, _, inviter] = text.split('.').collect::<Vec<_>>()[..] else {
            return Err(Refusal::CodeSpent);
        };
        let is_fresh = u64::from_str_radix(expires, 16).is_ok_and(|end| self.now() <= end);
        if !(same(signature, &self.signature(text)?) && is_fresh) {
            return Err(Refusal::CodeSpent);
        }
        let secret = self.salt()?.derive_from("director", format!("{code} {device}").as_bytes());
        let code = Some(Hash::of(code.as_bytes()));
        self.grant(secret, Role::Director, name, code, |ledger| {
            let by = ledger.in_force().find(|grant| id_of(grant.token) == inviter);
            let is_used = ledger.grants.values().any(|grant| grant.code == code);
            match is_used || (by.is_none() && !inviter.is_empty()) {
                true => Err(Refusal::CodeSpent),
                false => Ok(by.map(|grant| grant.name.clone())),
            }
        })
    }

    pub(in crate::club) fn new_token(&self, role: Role, name: &str) -> Result<NewToken, Refusal> {
        if role == Role::Projector {
            return Err(Refusal::malformed(
                "role: a projector's token is among its tournament's links",
            ));
        }
        self.grant(Seed::random().map_err(Refusal::failed)?, role, name, None, |_| Ok(None))
    }

    /// `inviter` can refuse.
    fn grant(
        &self,
        secret: Seed,
        role: Role,
        name: &str,
        code: Option<Hash>,
        inviter: impl Fn(&Ledger) -> Result<Option<String>, Refusal>,
    ) -> Result<NewToken, Refusal> {
        let name = composed(name.trim()).into_owned();
        check_text(words!("a name", "et navn"), &name, MAX_NAME_BYTES)?;
        let text = format!("{PREFIX}{}", secret.reveal());
        let token = Hash::of(text.as_bytes());
        self.write_ledger(|ledger| {
            if ledger.in_force().any(|grant| grant.token == token) {
                return Ok(None);
            }
            let by = inviter(ledger)?;
            if ledger.in_force().count() >= MAX_TOKENS {
                return Err(Refusal::TooManyTokens { most: MAX_TOKENS });
            }
            Ok(Some(Line::Grant(Grant {
                token,
                role,
                name: name.clone(),
                by,
                code,
                time: self.now(),
            })))
        })?;
        let name = self
            .ledger(|ledger| ledger.grants.get(&token).map(|grant| grant.name.clone()))?
            .unwrap_or(name);
        Ok(NewToken { id: TokenId(id_of(token)), name, token: text })
    }

    /// Oldest first.
    pub(in crate::club) fn listed_tokens(&self) -> Result<Vec<ListedToken>, Refusal> {
        let evenings = self.tournaments()?;
        let mut all: Vec<_> = self.ledger(|ledger| {
            let people =
                ledger.in_force().cloned().map(|Grant { token, role, name, by, time, .. }| {
                    ListedToken { id: TokenId(id_of(token)), role, name, invited_by: by, time }
                });
            let projectors = evenings.iter().map(|evening| ListedToken {
                id: TokenId(projector_id(evening, ledger.lost_links(evening))),
                role: Role::Projector,
                name: evening.name().to_owned(),
                invited_by: None,
                time: evening.opening().time(),
            });
            people.chain(projectors).collect()
        })?;
        all.sort_by(|one, other| (one.time, &*one.id).cmp(&(other.time, &*other.id)));
        Ok(all)
    }

    /// Repeating it changes nothing. A projector then has a new link, under a new id.
    pub(in crate::club) fn revoke_token(&self, actor: &Actor, id: &TokenId) -> Result<(), Refusal> {
        let role =
            self.listed_tokens()?.iter().find(|token| token.id == *id).map(|token| token.role);
        self.write_ledger(|ledger| {
            match role {
                _ if ledger.revoked.contains(&id.0) => return Ok(None),
                None => return Err(Refusal::NoSuchToken { id: id.0.clone() }),
                Some(Role::Reader) => actor.be_operator()?,
                Some(Role::Director | Role::Projector) => {}
            }
            let by = actor.name().map(str::to_owned);
            Ok(Some(Line::Revoke { id: id.0.clone(), by, time: self.now() }))
        })
    }
}
