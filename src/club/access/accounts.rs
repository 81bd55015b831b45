//! A host's own ids for its players. Only a keyed hash is stored, so an erased game leaves no id behind.

use super::ledger::Line;
use crate::club::{Club, Refusal};
use crate::log::Hash;
use crate::rules::Seat;

impl Club {
    pub(in crate::club) fn account_hash(&self, account: &str) -> Result<Hash, Refusal> {
        Ok(Hash(self.salt()?.derive_from("account", account.as_bytes()).to_bytes()))
    }

    /// Her games and her seat in each, the oldest first.
    pub(in crate::club) fn seats_of(&self, account: Hash) -> Result<Vec<(String, Seat)>, Refusal> {
        self.ledger(|ledger| ledger.accounts.get(&account).cloned().unwrap_or_default())
    }

    pub(in crate::club) fn note_account(
        &self,
        account: Hash,
        game: &str,
        seat: Seat,
    ) -> Result<(), Refusal> {
        self.write_ledger(|ledger| {
            let is_new = !ledger.account_at.contains_key(&(game.to_owned(), seat));
            Ok(is_new.then(|| Line::Account { account, game: game.into(), seat }))
        })
    }

    pub(in crate::club) fn carry_account(
        &self,
        from: &str,
        to: &str,
        seat: Seat,
    ) -> Result<(), Refusal> {
        let account = self.ledger(|it| it.account_at.get(&(from.to_owned(), seat)).copied())?;
        account.map_or(Ok(()), |account| self.note_account(account, to, seat))
    }
}
