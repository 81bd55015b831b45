//! Which columns of a roster say what, as clubs, Spond and the forms of Microsoft and Google head them.

use crate::spreadsheet::{Row, Sheet};

/// Headings of a member number, by their letters alone, and the surest first. A bare `nr`, `no` or `#`
/// tends to count the rows.
const NUMBERS: &[&str] = &[
    "medlemsnummer",
    "medlemsnr",
    "medlemnummer",
    "medlemnr",
    "medlemsid",
    "membernumber",
    "memberno",
    "memberid",
    "membershipnumber",
    "membershipno",
    "spillerid",
    "playerid",
];
/// Beside one of these, `ID` counts the answers to a form.
const FORM_TIMES: &[&str] = &[
    "starttime",
    "completiontime",
    "starttidspunkt",
    "starttid",
    "fullføringstidspunkt",
    "fullføringstid",
];
/// Microsoft Forms has a column for the account's name, and numbers a question that is called the same.
const NAMES: &[&str] = &[
    "fulltnavn",
    "fullname",
    "fornavnogetternavn",
    "forogetternavn",
    "firstandlastname",
    "dittnavn",
    "yourname",
    "hvaheterdu",
    "whatisyourname",
    "navn2",
    "name2",
    "navn",
    "name",
];
/// Beside a column of names, these tend to hold numbers.
const PLAYERS: &[&str] = &["spiller", "player", "deltaker", "participant", "medlem", "member"];
const FIRST_NAMES: &[&str] = &["fornavn", "firstname", "givenname"];
const MIDDLE_NAMES: &[&str] = &["mellomnavn", "middlename"];
const SURNAMES: &[&str] = &["etternavn", "lastname", "surname", "familyname"];
const NICKNAMES: &[&str] = &["kallenavn", "nickname", "visningsnavn"];
/// How a heading that asks whether she comes begins.
const QUESTIONS: &[&str] = &[
    "status",
    "kommer",
    "deltar",
    "deltakelse",
    "svar",
    "påmeld",
    "blirdumed",
    "attend",
    "response",
    "rsvp",
    "going",
    "coming",
    "areyoucoming",
    "areyouattending",
    "willyou",
];
/// These can ask nothing else, so an answer that is not understood is asked about.
const WHETHER: &[&str] =
    &["kommerdu", "deltardu", "blirdumed", "rsvp", "areyoucoming", "areyouattending"];
const TOTALS: &[&str] = &["sum", "total", "totalt", "antall"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reply {
    Yes,
    No,
    /// No answer, or a maybe.
    Open,
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "")
}

impl Reply {
    pub(super) fn of(text: &str) -> Option<Reply> {
        let first_word = text.split_whitespace().next().map(letters).unwrap_or_default();
        Some(match &*letters(text.split([',', '!']).next().unwrap_or_default()) {
            "ja" | "j" | "yes" | "y" | "x" | "true" | "kommer" | "jegkommer" | "deltar"
            | "påmeldt" | "godtatt" | "going" | "coming" | "attending" | "accepted" => Reply::Yes,
            "nei" | "n" | "no" | "false" | "kommerikke" | "jegkommerikke" | "deltarikke"
            | "kanikke" | "avmeldt" | "avslått" | "forfall" | "gyldigfravær" | "notgoing"
            | "notcoming" | "notattending" | "declined" | "cancelled" => Reply::No,
            "" | "ikkesvart" | "ubesvart" | "kanskje" | "vetikke" | "venteliste" | "ubekreftet"
            | "unanswered" | "noanswer" | "noresponse" | "maybe" | "tentative" | "waitinglist"
            | "unconfirmed" => Reply::Open,
            "jatakk" | "jagjerne" | "yesplease" => Reply::Yes,
            "nothanks" | "kandessverreikke" | "kommerdessverreikke" => Reply::No,
            _ if first_word == "nei" => Reply::No,
            _ => return None,
        })
    }
}

/// The columns with these headings, in the order of the list.
fn titled(row: &Row, titles: &[&str]) -> Vec<usize> {
    let ranked = row.texts().filter_map(|(column, text)| {
        // A form adds remarks such as "(optional)". But "Name (guardian)" must not come before "Name".
        let bare = letters(text.split('(').next().unwrap_or_default());
        Some(((titles.iter().position(|title| *title == bare)?, text.contains('(')), column))
    });
    let mut ranked = Vec::from_iter(ranked);
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, column)| column).collect()
}

fn first(row: &Row, titles: &[&str]) -> Option<usize> {
    titled(row, titles).first().copied()
}

/// Each set of columns that could make up a name, the likeliest first.
fn names(row: &Row) -> Vec<Vec<usize>> {
    const MOST: usize = 10;
    let surname = first(row, SURNAMES);
    let rest = || first(row, MIDDLE_NAMES).filter(|_| surname.is_some()).into_iter().chain(surname);
    let starts = [
        surname.and(first(row, FIRST_NAMES)).into_iter().collect(),
        titled(row, NAMES),
        titled(row, PLAYERS),
    ];
    starts
        .concat()
        .into_iter()
        .take(MOST)
        .map(|start| [start].into_iter().chain(rest()).collect())
        .collect()
}

pub(super) fn is_heading(row: &Row) -> bool {
    !names(row).is_empty()
}

pub(super) struct Columns {
    pub(super) name: Vec<usize>,
    pub(super) nickname: Option<usize>,
    pub(super) id: Option<usize>,
    pub(super) bot: Option<usize>,
    /// The column that says who comes, and what an empty cell there means.
    pub(super) reply: Option<(usize, Reply)>,
}

impl Columns {
    pub(super) fn of(Sheet { heading, rows, .. }: &Sheet) -> Columns {
        let (names, is_form) = (names(heading), first(heading, FORM_TIMES).is_some());
        let is_filled = |columns: &&Vec<usize>| rows.iter().any(|row| !row.is_empty_at(columns[0]));
        let replies =
            |column| rows.iter().filter_map(move |row| Reply::of(row.cell(column).ok()??));
        let is_question =
            |text: &str| QUESTIONS.iter().any(|start| letters(text).starts_with(start));
        // A status can also be "paid" or "active".
        let mut questions = heading.texts().filter(|(_, text)| is_question(text)).take(10);
        let is_asked = |column, text: &str| {
            WHETHER.contains(&&*letters(text))
                && rows.iter().any(|row| {
                    row.cell(column).is_ok_and(|it| it.is_some_and(|it| Reply::of(it).is_none()))
                })
        };
        let reply = questions
            .find(|&(column, text)| {
                is_asked(column, text) || replies(column).any(|reply| reply != Reply::Open)
            })
            .map(|(column, _)| column);
        Columns {
            name: names.iter().find(is_filled).unwrap_or(&names[0]).clone(),
            nickname: first(heading, NICKNAMES),
            id: first(heading, NUMBERS).or(first(heading, &["id"]).filter(|_| !is_form)),
            bot: first(heading, &["bot"]),
            reply: reply.map(|column| match replies(column).any(|reply| reply == Reply::Yes) {
                true => (column, Reply::Open),
                false => (column, Reply::Yes),
            }),
        }
    }

    /// Whether it is a second heading, or adds the others up.
    pub(super) fn is_no_player(&self, row: &Row) -> bool {
        let name = row.cell(self.name[0]).ok().flatten().map(letters).unwrap_or_default();
        [NAMES, FIRST_NAMES].concat().contains(&&*name) || first(row, TOTALS).is_some()
    }
}

#[cfg(test)]
#[test]
fn a_forms_own_wording_is_understood() {
    let text = "Navn;Kallenavn (valgfritt);Kommer du?\nKari;Ess;Ja takk\nOla;;Kan dessverre ikke\nPer;;Nei dessverre\n";
    let roster = super::Roster::read(text.as_bytes()).unwrap();
    let nicknames = Vec::from_iter(roster.entrants.iter().map(|row| row.nickname.as_deref()));
    assert_eq!((nicknames, roster.left_out.len()), (vec![Some("Ess")], 2));
    let unclear = super::Roster::read("Navn;Kommer du?\nKari;Selvsagt\n".as_bytes()).unwrap();
    assert_eq!(unclear.left_out[0].why, super::Absence::Unclear);
}
