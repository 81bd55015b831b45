//! Letting people and programs in, and shutting them out.

use serde::Serialize;

use super::values::DeviceId;
use super::{Answered, Request};
use crate::club::access::{Actor, Holder, Need, Role};
use crate::club::answer::{Invitation, ListedTokens, NewToken, Room, SeatToken};
use crate::club::subject::{GameId, TokenId};
use crate::club::{Club, Refusal};

requests! {
    /// Make a code by which one browser becomes a director
    #[derive(Serialize)]
    Invite {}

    /// Become a director, with a code
    Redeem {
        code: String,
        /// What the logs will call her.
        name: String,
        device: DeviceId,
    }

    /// Make a token for a director or a reader. Only the operator may
    #[derive(Serialize)]
    CreateToken { role: Role, name: String }

    /// The directors, readers and projectors that are let in
    #[derive(Serialize)]
    ListTokens {}

    /// Revoke a listed token. A projector gets a new one
    #[derive(Serialize)]
    RevokeToken {}

    /// Get a seat's token for its link. The device is logged, and shown to the player
    Join { device: DeviceId }

    /// Where the room's phones reach the server
    #[derive(Serialize)]
    GetRoom {}

    /// Let the room's phones in, since somebody is about to be invited
    #[derive(Serialize)]
    OpenRoom {
        /// The name of the adapter whose address the links are to have.
        adapter: Option<String>,
    }
}

impl Request for Invite {
    type About = ();
    type Answer = Invitation;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, (): &()) -> Answered<Self> {
        club.invite(actor)
    }
}

impl Request for Redeem {
    type About = ();
    type Answer = NewToken;
    const NEED: Need = Need::Nothing;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        club.redeem(&self.code, &self.name, &self.device.0)
    }
}

impl Request for CreateToken {
    type About = ();
    type Answer = NewToken;
    const NEED: Need = Need::Direct;
    const STATUSES: &[u16] = &[201];

    fn carry_out(self, club: &Club, actor: &Actor, (): &()) -> Answered<Self> {
        actor.be_operator()?;
        club.new_token(self.role, &self.name)
    }
}

impl Request for ListTokens {
    type About = ();
    type Answer = ListedTokens;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        Ok(ListedTokens { tokens: club.listed_tokens()? })
    }
}

impl Request for RevokeToken {
    type About = TokenId;
    type Answer = ListedTokens;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, id: &TokenId) -> Answered<Self> {
        club.revoke_token(actor, id)?;
        ListTokens {}.carry_out(club, actor, &())
    }
}

impl Request for Join {
    type About = GameId;
    type Answer = SeatToken;
    const NEED: Need = Need::Join;
    const LEADS_TO_SEAT: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (&Actor::Invited(_, seat), tokens) = (actor, club.served_tokens()?) else {
            return Err(Refusal::Unauthorized);
        };
        let token = club.store.read(id, |log| tokens.of_seat(log, seat))?;
        let token = token.ok_or(Refusal::Unauthorized)?;
        club.note_device(Holder::seat(id, seat), &token, Some(&self.device.0))?;
        Ok(SeatToken { id: id.clone(), token })
    }
}

impl Request for GetRoom {
    type About = ();
    type Answer = Room;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        let set_up = &club.host.set_up;
        Ok(set_up.laptop.room(set_up.room_address.as_deref()))
    }
}

impl Request for OpenRoom {
    type About = ();
    type Answer = Room;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, (): &()) -> Answered<Self> {
        let laptop = &club.host.set_up.laptop;
        self.adapter.map_or(Ok(()), |name| laptop.choose(name))?;
        laptop.invite();
        GetRoom {}.carry_out(club, actor, &())
    }
}
