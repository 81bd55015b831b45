//! The club's register of people.

use std::path::PathBuf;

use serde::Serialize;

use super::{Why, tell};
use crate::cli::Common;
use crate::cli::door::Door;
use crate::cli::output::Out;
use crate::cli::table_output::TableArgs;
use crate::club::Person;
use crate::club::request::{ForgetName, ListPeople, MergePeople, RenamePerson, SplitPerson};
use crate::club::subject::MemberName;
use crate::lang::say;
use crate::server::Route;
use crate::spreadsheet::{Cell, Table};

/// List everybody that the club knows, and who may be two or one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay tournament people club")]
pub struct List {
    /// The store
    store: PathBuf,
    #[command(flatten)]
    table: TableArgs,
}

#[derive(clap::Args)]
struct Whom {
    /// The store
    store: PathBuf,
    /// Her id or her name
    #[arg(long, value_name = "ID-OR-NAME")]
    player: MemberName,
    #[command(flatten)]
    why: Why,
}

/// Give a person a new name, or a nickname
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament rename club --player 117 --to \"Eva Lie\" --by Liv --why Married"
)]
pub struct Rename {
    #[command(flatten)]
    whom: Whom,
    /// The new name
    #[arg(long, value_name = "NAME")]
    to: String,
    /// Keep her present name as her full name, which only directors see
    #[arg(long)]
    nickname: bool,
}

/// Make two people one, or give a person a member number
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament merge club --player \"Eva J. Sand\" --into 117 --by Liv --why \"The same person\""
)]
pub struct Merge {
    #[command(flatten)]
    whom: Whom,
    /// Who she is: an id or a name that the club knows, or a new member number
    #[arg(long, value_name = "ID-OR-NAME")]
    into: MemberName,
}

/// Give some of a person's tournaments to the one who played them, or undo the merge of an id
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament split club --player 117 --name friday --into \"Per Lie\" --by Liv --why \"A wrong number\""
)]
pub struct Split {
    #[command(flatten)]
    whom: Whom,
    /// A tournament that another played. Repeat it for each
    #[arg(long, requires = "into")]
    name: Vec<String>,
    /// Who played: an id or a name that the club knows, or a new person's name
    #[arg(long, value_name = "ID-OR-NAME", requires = "name")]
    into: Option<MemberName>,
}

/// Delete the full name behind a nickname
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament forget club --player 117 --by Liv --why \"She asked\""
)]
pub struct Forget {
    #[command(flatten)]
    whom: Whom,
}

pub fn list(List { store, table }: List, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let (answer, lang) =
        (Door::to(&store, false)?.ask_last(&(), ListPeople { lang: None })?, common.lang);
    if common.json {
        return Ok(out.json(&answer)?);
    }
    let row = |person: &Person| {
        let mut doubts = Vec::from_iter(
            person.may_be.iter().map(|id| say!(lang, "may be {id}", "kan være {id}")),
        );
        doubts.extend(
            person.may_be_two.then(|| say!(lang, "may be two people", "kan være to personer")),
        );
        let texts = [
            person.id.clone(),
            person.name.clone(),
            person.full_name.clone().unwrap_or_default(),
            person.former_ids.join(" "),
            doubts.join(", "),
        ];
        let mut cells = Vec::from(texts.map(Cell::Text));
        cells.insert(2, Cell::Number(person.evenings.len() as f64));
        cells
    };
    let heading = lang.pick(
        ["id", "name", "evenings", "behind the nickname", "former ids", "doubts"],
        ["id", "navn", "kvelder", "bak kallenavnet", "tidligere id", "tvil"],
    );
    let (title, rows) =
        (lang.pick("People", "Personer").into(), answer.people.iter().map(row).collect());
    table.show(&Table { title, heading: heading.map(String::from).into(), rows }, lang, out)
}

pub fn rename(
    Rename { whom, to, nickname }: Rename,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    whom.amend(
        |player, by, why| RenamePerson { player, to, nickname: Some(nickname), by, why },
        common,
        out,
    )
}

pub fn merge(Merge { whom, into }: Merge, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    whom.amend(
        |player, by, why| MergePeople { player, into, new_number: None, by, why },
        common,
        out,
    )
}

pub fn split(
    Split { whom, name, into }: Split,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    whom.amend(
        |player, by, why| SplitPerson { player, tournaments: Some(name), into, by, why },
        common,
        out,
    )
}

pub fn forget(Forget { whom }: Forget, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    whom.amend(|player, by, why| ForgetName { player, by, why }, common, out)
}

impl Whom {
    fn amend<R: Route<About = (), Answer = Person> + Serialize>(
        self,
        request: impl FnOnce(MemberName, Option<String>, String) -> R,
        common: &Common,
        out: &mut Out,
    ) -> anyhow::Result<()> {
        let person = Door::to(&self.store, false)?
            .ask_last(&(), request(self.player, Some(self.why.by), self.why.why))?;
        let (name, id, count) = (&person.name, &person.id, person.evenings.len());
        let text = say!(
            common.lang,
            "She is now {name} (id {id}). Evenings: {count}.",
            "Hun er nå {name} (id {id}). Kvelder: {count}."
        );
        tell(common, out, person, text)
    }
}
