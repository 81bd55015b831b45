//! The club's register of people.

use serde::Serialize;

use super::values::{LangCode, language};
use super::{Answered, Request};
use crate::club::access::{Actor, Need};
use crate::club::answer::{People, RegisterEntry};
use crate::club::subject::MemberName;
use crate::club::{Club, ClubError, Person, Refusal};

requests! {
    /// Everybody that the club knows, with the full names behind nicknames
    #[derive(Serialize)]
    ListPeople {
        #[serde(skip_serializing)]
        lang: Option<LangCode>,
    }

    /// Give a person a new name
    #[derive(Serialize)]
    RenamePerson {
        player: MemberName,
        to: String,
        /// Keeps her present name as her full name, which only directors see.
        nickname: Option<bool>,
        /// The operator must say who decided. A director's own name is used.
        by: Option<String>,
        why: String,
    }

    /// Make two people one, or give a person a member number
    #[derive(Serialize)]
    MergePeople {
        player: MemberName,
        into: MemberName,
        /// Refuses an `into` that somebody has, so that a mistyped number merges nobody.
        new_number: Option<bool>,
        by: Option<String>,
        why: String,
    }

    /// Give some of a person's tournaments to another, or with none undo the merge of an id
    #[derive(Serialize)]
    SplitPerson {
        player: MemberName,
        tournaments: Option<Vec<String>>,
        /// Somebody that the club knows, or a new person's name.
        into: Option<MemberName>,
        by: Option<String>,
        why: String,
    }

    /// Delete the full name behind a nickname
    #[derive(Serialize)]
    ForgetName { player: MemberName, by: Option<String>, why: String }
}

impl Request for ListPeople {
    type About = ();
    type Answer = People;
    const NEED: Need = Need::Direct;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        let (register, lang) = (club.identities()?, language(&self.lang));
        let entries = register
            .entries
            .iter()
            .map(|entry| RegisterEntry { time: entry.time, text: entry.describe(lang) });
        Ok(People { people: club.people()?, entries: entries.collect() })
    }
}

macro_rules! amendments {
    ($($name:ident: |$this:ident, $club:ident, $grounds:ident| $work:expr;)*) => {$(
        impl Request for $name {
            type About = ();
            type Answer = Person;
            const NEED: Need = Need::Direct;
            const IS_HEAVY: bool = true;

            fn carry_out(self, $club: &Club, actor: &Actor, (): &()) -> Answered<Self> {
                let ($grounds, $this) = (&actor.grounds(self.by.clone(), self.why.clone()), self);
                let person: Result<Person, ClubError> = $work;
                $club.host.boards.forget();
                Ok(person?)
            }
        }
    )*};
}

amendments! {
    RenamePerson: |asked, club, grounds| match asked.nickname {
        Some(true) => club.give_nickname(&asked.player, &asked.to, grounds),
        _ => club.rename(&asked.player, &asked.to, grounds),
    };

    MergePeople: |asked, club, grounds| match asked.new_number {
        Some(true) => club.give_number(&asked.player, &asked.into, grounds),
        _ => club.merge(&asked.player, &asked.into, grounds),
    };

    SplitPerson: |asked, club, grounds| {
        let tournaments = Vec::from_iter(asked.tournaments.iter().flatten().map(String::as_str));
        match (&tournaments[..], &asked.into) {
            ([], None) => club.unmerge(&asked.player, grounds),
            ([_, ..], Some(into)) => club.split(&asked.player, &tournaments, into, grounds),
            _ => Err(Refusal::malformed("give both tournaments and into, or neither").into()),
        }
    };

    ForgetName: |asked, club, grounds| club.forget(&asked.player, grounds);
}
