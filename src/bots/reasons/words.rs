//! A bot's reasons as sentences.

use super::{Figures, Habit, Point, Reasons, Tiebreak};
use crate::bots::pimc;
use crate::engine::Action;
use crate::lang::{Lang, say};
use crate::text::signs;

impl Reasons {
    /// Whole sentences. The first can stand alone.
    pub(crate) fn sentences(&self, lang: Lang) -> Vec<String> {
        let points = self.points.iter().map(|point| point.sentence(lang));
        self.gist(lang).into_iter().chain(points).collect()
    }

    /// The move beside the best other one.
    #[rustfmt::skip]
    fn gist(&self, lang: Lang) -> Option<String> {
        let (chosen, others) = self.candidates.split_first()?;
        let rival = others.iter().find(|it| it.action != chosen.action)?;
        let [own, other] = [chosen, rival].map(|it| signs::action(it.action));
        let figure = |thousandths: i64| {
            let text = format!("{:.1}", (thousandths + 50).div_euclid(100) as f64 / 10.0);
            lang.decimal(text.replace('-', "−"))
        };
        let tricks = chosen.millitricks.zip(rival.millitricks).filter(|&(a, b)| a > b && figure(a) != figure(b));
        let [points, rivals] = [chosen, rival].map(|it| figure(it.millipoints));
        Some(match tricks.map(|(a, b)| (figure(a), figure(b))) {
            _ if self.are_ratings => say!(lang, "{own}: it liked that best, and next {other}.", "{own}: det likte den best, og deretter {other}."),
            Some((tricks, rivals)) => say!(lang,
                "{own}: it expected {tricks} tricks, against {rivals} with {other}.", "{own}: den ventet {tricks} stikk, mot {rivals} med {other}."),
            None => say!(lang,
                "{own}: it expected {points} points, against {rivals} with {other}.", "{own}: den ventet {points} poeng, mot {rivals} med {other}."),
        })
    }
}

impl Point {
    #[rustfmt::skip]
    fn sentence(&self, lang: Lang) -> String {
        let fixed = |english: &str, norwegian: &str| lang.pick(english, norwegian).to_owned();
        match *self {
            Point::Forced => fixed("The move was forced: no other was legal.", "Trekket var tvunget: ingen andre var lovlige."),
            Point::EqualCards => fixed(
                "Its legal cards were equal, so there was nothing to weigh: no card that could matter ranks between them.",
                "De lovlige kortene var likeverdige, så det var ingenting å veie: ingen kort av betydning ligger mellom dem."),
            Point::Random => fixed("It drew the move at random.", "Den valgte trekket tilfeldig."),
            Point::RuleOfThumb(habit) => say!(lang, "It followed a rule of thumb: {}.", "Den fulgte en tommelfingerregel: {}.", rule_of_thumb(habit, lang)),
            Point::OutOfTime => fixed(
                "Its time ran out before it had played out a single deal.",
                "Tiden gikk ut før den hadde spilt gjennom en eneste kortfordeling."),
            Point::Instinct => fixed(
                "It made the move that its network favours, and played nothing out.",
                "Den gjorde trekket som nettverket foretrekker, uten å spille gjennom noe."),
            Point::OneCandidate => fixed(
                "Its rules of thumb left only this move to consider.",
                "Tommelfingerreglene ga den bare dette trekket å vurdere."),
            Point::Compared { worlds: 1 } => fixed(
                "It compared its moves by playing them out in one deal that fits what it had seen.",
                "Den sammenlignet trekkene ved å spille dem gjennom i én kortfordeling som passer med det den hadde sett."),
            Point::Compared { worlds } => say!(lang,
                "It compared its moves by playing them out in {worlds} deals that fit what it had seen.",
                "Den sammenlignet trekkene ved å spille dem gjennom i {worlds} kortfordelinger som passer med det den hadde sett."),
            Point::Rated => fixed(
                "Its network rated each move, and it made the best. A figure is that move’s rating less the best one’s.",
                "Nettverket vurderte hvert trekk, og den gjorde det beste. Et tall er trekkets vurdering minus det bestes."),
            Point::Figures(figures) => figures.sentence(lang).to_owned(),
            Point::TrumpMeant(suit) => say!(lang, "It meant {} {} as trump.", "Den tenkte seg {} {} som trumf.", suit.symbol(), lang.suit(suit)),
            Point::Equals(cards) => say!(lang,
                "Not listed, as equal to a lower card in the hand: {}.",
                "Ikke med, siden et lavere kort på hånden er likeverdig: {}.", signs::all_of(signs::sorted(cards).map(|card| card.pretty()), lang)),
            Point::RankedLow(ref moves) => say!(lang,
                "Not listed, as its network ranked them too low to play out: {}.",
                "Ikke med, siden nettverket rangerte dem for lavt til å spilles gjennom: {}.", listed(moves, lang)),
            Point::FewDeclarations => fixed(
                "Other choices are not listed, since it weighs only the likeliest ones.",
                "Andre valg er ikke med, siden den bare veier de mest nærliggende."),
            Point::LastDiscardOnly => fixed(
                "It discards one card at a time, so only its choices for the last card are listed.",
                "Den vraker ett kort om gangen, så bare valgene for det siste kortet er med."),
            Point::Tie(ref rivals, tiebreak) => say!(lang, "It was level with {}: {}.", "Det sto likt med {}: {}.", listed(rivals, lang), tiebreak.clause(lang)),
            Point::BigBid { bid, made, worlds } => {
                let (percent, fewest) = (pimc::percent_for_big_bid(bid), pimc::WORLDS_FOR_BIG_BID);
                match worlds {
                    _ if worlds < fewest => say!(lang,
                        "{bid} was passed over: it is never bid on fewer than {fewest} deals.",
                        "{bid} ble valgt bort: det bys aldri på færre enn {fewest} kortfordelinger."),
                    _ if 100 * made < percent * worlds => say!(lang,
                        "{bid} was passed over: it was made in {made} of {worlds} deals, and the bot demands {percent}%.",
                        "{bid} ble valgt bort: det ble klart i {made} av {worlds} kortfordelinger, og boten krever {percent} %."),
                    _ => say!(lang,
                        "{bid} was made in {made} of {worlds} deals, and from {percent}% the bot prefers it to any lower bid.",
                        "{bid} ble klart i {made} av {worlds} kortfordelinger, og fra {percent} % foretrekker boten det fremfor alle lavere bud."),
                }
            }
        }
    }
}

fn listed(moves: &[Action], lang: Lang) -> String {
    let mut signs: Vec<_> = moves.iter().map(|&action| signs::action(action)).collect();
    signs.dedup();
    signs::all_of(signs.into_iter(), lang)
}

#[rustfmt::skip]
fn rule_of_thumb(habit: Habit, lang: Lang) -> &'static str {
    match habit {
        Habit::Bid => lang.pick(
            "raise by the least while the hand promises half a trick more, and never bid AMERIKANER or SOLO",
            "by minst mulig over så lenge hånden lover et halvt stikk mer, og aldri AMERIKANER eller SOLO"),
        Habit::Discard => lang.pick(
            "discard low cards of short suits, and keep trumps and sure tricks",
            "vrak lave kort i korte farger, og behold trumf og sikre stikk"),
        Habit::Trump => lang.pick(
            "name the strongest suit, and call the highest trump that is missing",
            "velg den sterkeste fargen, og etterlys den høyeste trumfen som mangler"),
        Habit::Lead => lang.pick(
            "draw trumps for the declaring side, cash safe winners, and otherwise lead low",
            "trekk trumf for budlaget, ta sikre stikk, og spill ellers ut lavt"),
        Habit::Follow => lang.pick(
            "win the trick as cheaply as is safe, leave a friend’s trick alone, fight for it in a late seat, and otherwise play low",
            "ta stikket så billig som trygt er, la en medspillers stikk stå, kjemp om det sent i stikket, og legg ellers lavt"),
    }
}

impl Figures {
    #[rustfmt::skip]
    fn sentence(self, lang: Lang) -> &'static str {
        match self {
            Figures::AsDeclarer => lang.pick(
                "The points are its own mean as declarer if the bid stands, where a number needs a trick to spare and a pass is 0. The tricks are its side’s.",
                "Poengene er dens eget snitt som budvinner om budet står, der et tallbud krever ett stikk til overs og pass er 0. Stikkene er lagets."),
            Figures::OwnStake => lang.pick(
                "The points are its own mean for this round, and the tricks are its side’s.",
                "Poengene er dens eget snitt for denne runden, og stikkene er lagets."),
            Figures::DefendersShare => lang.pick(
                "The points are its own mean for this round, taken as an equal share of the defenders’ tricks. The tricks are all the defenders’.",
                "Poengene er dens eget snitt for denne runden, regnet som en lik del av forsvarets stikk. Stikkene er hele forsvarets."),
            Figures::Lead => lang.pick(
                "The points are its own less the mean of the others’, with a little off for a move that it doubted beforehand. The tricks are its side’s.",
                "Poengene er dens egne minus snittet av de andres, med litt fradrag for et trekk den tvilte på fra før. Stikkene er lagets."),
            Figures::LeadAndGame => lang.pick(
                "The points are its own gain on the others, blended with its chance of winning the game, with a little off for a move that it doubted beforehand. The tricks are its side’s.",
                "Poengene er dens egen gevinst mot de andre, veid sammen med sjansen til å vinne kampen, med litt fradrag for et trekk den tvilte på fra før. Stikkene er lagets."),
        }
    }
}

impl Tiebreak {
    #[rustfmt::skip]
    fn clause(self, lang: Lang) -> &'static str {
        match self {
            Tiebreak::Hair => lang.pick("its choice was ahead by less than the figures show", "valget lå foran med mindre enn tallene viser"),
            Tiebreak::Tricks => lang.pick("on equal points it takes the most tricks", "ved like poeng velger den flest stikk"),
            Tiebreak::CheapestCard => lang.pick("on equal points and tricks it spares trumps and plays the lowest card", "ved like poeng og stikk sparer den trumf og legger det laveste kortet"),
            Tiebreak::LowestBid => lang.pick("on equal points it says the least", "ved like poeng byr den minst mulig"),
            Tiebreak::Favourite => lang.pick("on equal points it takes the move that it favoured beforehand", "ved like poeng velger den trekket den foretrakk fra før"),
            Tiebreak::First => lang.pick("on equal figures it takes the first that it weighed", "ved like tall velger den det første den veide"),
        }
    }
}
