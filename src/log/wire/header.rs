//! A game's header, with its rules and its players.

use serde_bytes::{ByteArray, ByteBuf};

use super::{check_version, leading, not_canonical, put, read};
use crate::deal::{Deals, Seed};
use crate::log::{
    BotPin, Fault, HEADER_VERSION, Hash, Header, Origin, Player, RULES_VERSION, Setup,
};
use crate::rules::{Amerikaner, FirstBid, Rules, Switches, WinnerRule};

pub(crate) type RulesV1 = (u8, u16, bool, Option<u16>, u8, u8, u8, u8, u8);
pub(crate) type PlayerV1 = (Option<String>, Option<(String, u32, String)>);
type HeaderV1 = (
    u8,
    u8,
    String,
    u8,
    RulesV1,
    Vec<PlayerV1>,
    ByteArray<32>,
    ByteBuf,
    Option<ByteArray<32>>,
    Option<String>,
);

// A value's code is its place in its list.
const ORIGINS: [Origin; 3] = [Origin::Live, Origin::Imported, Origin::Simulated];
const AMERIKANERS: [Amerikaner; 3] =
    [Amerikaner::WithPartner, Amerikaner::Alone, Amerikaner::AloneNoTrump];
const FIRST_BIDS: [FirstBid; 2] = [FirstBid::Forehand, FirstBid::Dealer];
const WINNER_RULES: [WinnerRule; 2] = [WinnerRule::DeclaringSide, WinnerRule::Highest];

fn code_of<T: PartialEq>(values: &[T], value: T) -> u8 {
    values.iter().position(|known| *known == value).expect("every value is listed") as u8
}

fn value_of<T: Copy>(values: &[T], code: u8, what: &str) -> Result<T, Fault> {
    values
        .get(usize::from(code))
        .copied()
        .ok_or_else(|| Fault::Unsupported(format!("{what} {code}")))
}

pub(crate) fn encode_header(header: &Header) -> Vec<u8> {
    let Setup { id, rules, players, deals } = &header.setup;
    let source = match deals {
        Deals::Seeded(seed) => seed.to_bytes().to_vec(),
        Deals::Original(seed) => seed.to_le_bytes().to_vec(),
        Deals::Given => Vec::new(),
    };
    let wire: HeaderV1 = (
        HEADER_VERSION,
        RULES_VERSION,
        id.clone(),
        code_of(&ORIGINS, header.origin),
        rules_to_wire(rules.switches()),
        players.iter().map(player_to_wire).collect(),
        header.key.to_bytes().into(),
        source.into(),
        header.commitment.map(|hash| hash.0.into()),
        header.group.clone(),
    );
    let mut bytes = Vec::new();
    put(&mut bytes, &wire);
    bytes
}

pub(crate) fn decode_header(bytes: &[u8]) -> Result<Header, Fault> {
    let [format, rules] = leading(bytes)?;
    check_version("format version", format.into(), HEADER_VERSION)?;
    check_version("rules version", rules.into(), RULES_VERSION)?;
    let (_, _, id, origin, rules, players, key, source, commitment, group): HeaderV1 = read(bytes)?;
    let deals = match (source[..].try_into(), source[..].try_into()) {
        (Ok(seed), _) => Deals::Seeded(Seed::from_bytes(seed)),
        (_, Ok(seed)) => Deals::Original(u32::from_le_bytes(seed)),
        _ => Deals::Given,
    };
    let players = players.into_iter().map(player_from_wire).collect();
    let header = Header {
        setup: Setup { id, rules: rules_from_wire(rules)?, players, deals },
        origin: value_of(&ORIGINS, origin, "origin")?,
        key: Seed::from_bytes(*key),
        commitment: commitment.map(|hash| Hash(*hash)),
        group,
    };
    if encode_header(&header) == bytes { Ok(header) } else { Err(not_canonical()) }
}

pub(crate) fn rules_to_wire(switches: Switches) -> RulesV1 {
    let Switches {
        seats,
        target,
        kitty,
        rounds,
        lowest_bid,
        declarer_factor,
        amerikaner,
        first_bid,
        winner,
    } = switches;
    let codes = (
        code_of(&AMERIKANERS, amerikaner),
        code_of(&FIRST_BIDS, first_bid),
        code_of(&WINNER_RULES, winner),
    );
    (seats, target, kitty, rounds, lowest_bid, declarer_factor, codes.0, codes.1, codes.2)
}

pub(crate) fn rules_from_wire(wire: RulesV1) -> Result<Rules, Fault> {
    let (seats, target, kitty, rounds, lowest_bid, declarer_factor, amerikaner, first_bid, winner) =
        wire;
    let amerikaner = value_of(&AMERIKANERS, amerikaner, "amerikaner")?;
    let first_bid = value_of(&FIRST_BIDS, first_bid, "førsteBud")?;
    let winner = value_of(&WINNER_RULES, winner, "vinnerregel")?;
    Rules::new(Switches {
        seats,
        target,
        kitty,
        rounds,
        lowest_bid,
        declarer_factor,
        amerikaner,
        first_bid,
        winner,
    })
    .map_err(Fault::malformed)
}

pub(crate) fn player_to_wire(player: &Player) -> PlayerV1 {
    (player.name.clone(), player.bot.clone().map(|bot| (bot.name, bot.version, bot.settings)))
}

pub(crate) fn player_from_wire((name, bot): PlayerV1) -> Player {
    Player { name, bot: bot.map(|(name, version, settings)| BotPin { name, version, settings }) }
}
