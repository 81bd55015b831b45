//! What the person is shown on their turn. It is all made from their own view.

use crate::cli::output::{BOLD, DIM};
use crate::cli::telling;
use crate::lang::say;
use crate::text::{Narrator, signs};
use crate::{Call, Card, Lang, Legal, View};

/// The cards that can be chosen by number, from 1.
pub fn numbered(legal: &Legal) -> Vec<Card> {
    match *legal {
        Legal::Discard { hand: cards, .. }
        | Legal::Choose { callable: cards, .. }
        | Legal::Play { cards, .. } => signs::sorted(cards).collect(),
        _ => Vec::new(),
    }
}

pub fn turn(view: &View, legal: &Legal, narrator: &Narrator, lang: Lang) -> Vec<String> {
    let mut lines = vec![String::new()];
    lines.extend(contract(view, narrator, lang));
    lines.push(say!(lang, "Your hand: {}", "Din hånd: {}", telling::cards(view.hand())));
    let question = match legal {
        Legal::Bid { bids, .. } => {
            let bids: Vec<_> = bids.iter().map(|bid| bid.to_string().to_lowercase()).collect();
            say!(lang, "Your bid: {}", "Ditt bud: {}", bids.join(" "))
        }
        Legal::Discard { count, .. } => say!(lang, "Discard {count}:", "Vrak {count}:"),
        Legal::Choose { call: Call::Required, .. } => {
            say!(lang, "Call a card. Its suit is trump:", "Etterlys et kort. Fargen blir trumf:")
        }
        Legal::Choose { call: Call::Optional, .. } => say!(
            lang,
            "Name trump (s, h, d or c), or call a card of the trump suit:",
            "Velg trumf (s, h, r eller k), eller etterlys et kort i trumffargen:"
        ),
        Legal::Choose { .. } => {
            say!(lang, "Name trump: s, h, d or c", "Velg trumf: s, h, r eller k")
        }
        _ => say!(lang, "Play a card:", "Legg et kort:"),
    };
    lines.push(format!("{BOLD}{question}{BOLD:#}"));

    let choices: Vec<_> = numbered(legal).into_iter().zip(1..).collect();
    for suit in choices.chunk_by(|(one, _), (next, _)| one.suit() == next.suit()) {
        let choice = |&(card, number)| format!("  {DIM}{number}){DIM:#} {}", telling::card(card));
        lines.push(suit.iter().map(choice).collect());
    }
    lines
}

fn contract(view: &View, narrator: &Narrator, lang: Lang) -> Option<String> {
    let table = view.table();
    let contract = table.contract()?;
    let (declarer, bid) = (narrator.name(contract.declarer), contract.bid);
    let mut line = say!(lang, "{declarer} plays {bid}", "{declarer} spiller {bid}");
    if let Some(trump) = table.trump() {
        line += &say!(lang, " in {}", " i {}", trump.symbol());
    }
    if let Some(partner) = table.partner() {
        line += &say!(lang, " with {}", " med {}", narrator.name(partner));
    }
    if table.tricks_played() > 0 {
        line += &say!(
            lang,
            ". Tricks: {}",
            ". Stikk: {}",
            by_seat(view, &table.tricks_won(), narrator)
        );
    }
    Some(line)
}

pub fn score(view: &View, narrator: &Narrator, lang: Lang) -> String {
    say!(lang, "Score: {}", "Poeng: {}", by_seat(view, &view.table().scores(), narrator))
}

fn by_seat(view: &View, values: &[impl std::fmt::Display], narrator: &Narrator) -> String {
    let seats = view.table().rules().seats().zip(values);
    let each: Vec<_> =
        seats.map(|(seat, value)| format!("{}: {value}", narrator.name(seat))).collect();
    each.join(", ")
}

pub fn help(lang: Lang) -> &'static str {
    lang.pick(
        "  A bid      pass, a number of tricks, amerikaner or solo
  A card     its number in the list, or suit and rank: h10, sa, dq, ace of clubs
             The suits are s ♠, h ♥, d or r ♦, and c or k ♣. Enter plays your only legal card
  A discard  several cards, with blanks between
  hint       what a bot would do with your cards
  rules      the rules at this table
  score      the points so far
  quit       stop here; the game is saved",
        "  Et bud     pass, et antall stikk, amerikaner eller solo
  Et kort    nummeret i listen, eller farge og verdi: h10, se, rd, kkn, kløver ess
             Fargene er s ♠, h ♥, r ♦ og k ♣. Enter legger det eneste lovlige kortet
  Vraking    flere kort, med mellomrom eller komma mellom
  tips       hva en bot ville gjort med kortene dine
  regler     reglene ved dette bordet
  poeng      stillingen så langt
  avslutt    stopp her; kampen er lagret",
    )
}
