//! The rules in brief, as they are at one table. REGLER.md has them in full.

use crate::lang::{Lang, say};
use crate::rules::{Amerikaner, Bid, Points, Rules};

#[rustfmt::skip]
pub(crate) fn rules_in_brief(rules: &Rules, lang: Lang) -> Vec<String> {
    let switches = rules.switches();
    let (lowest, target) = (switches.lowest_bid, switches.target);
    let share = if switches.declarer_factor == 2 { lang.pick("twice as many", "det dobbelte") } else { lang.pick("the same", "det samme") };
    let shown = |points: Points| lang.decimal(points);
    let (declarer, partner) = rules.stakes(Bid::Amerikaner);
    let no_trump = if switches.amerikaner == Amerikaner::AloneNoTrump { lang.pick(", with no trump", ", uten trumf") } else { "" };
    let mut sentences = vec![say!(lang,
        "Bid the number of tricks that you and an unknown partner will take, from {lowest} up, or pass for good. The highest bidder is the declarer.",
        "By hvor mange stikk du og en ukjent makker skal ta, fra {lowest} og opp, eller pass for godt. Høyeste bud vinner.")];
    sentences.extend(switches.kitty.then(|| say!(lang,
        "The declarer takes the kitty, and discards as many cards face down.",
        "Budvinneren tar opp talongen og vraker like mange kort, med bildesiden ned.")));
    sentences.extend([
        say!(lang,
            "The declarer names trump, and calls a trump card that she does not have. Whoever holds it is her partner, and must play it in the first trick.",
            "Budvinneren velger trumf og etterlyser en trumf hun ikke har. Den som har kortet, er makker og må legge det i første stikk."),
        say!(lang,
            "The declarer leads trump if she can. Follow suit if you can; otherwise play any card. The highest trump takes the trick, or else the highest card of the suit led.",
            "Budvinneren spiller ut trumf hvis hun kan. Følg farge hvis du kan, ellers kan du legge hva som helst. Høyeste trumf tar stikket, ellers høyeste kort i fargen som er spilt ut."),
        say!(lang,
            "If they make the bid, the partner gets that many points and the declarer {share}. If not, they lose as much. The others get one point for each trick.",
            "Klarer de budet, får makkeren så mange poeng og budvinneren {share}. Ellers trekkes de like mye. De andre får ett poeng per stikk."),
        match switches.amerikaner {
            Amerikaner::WithPartner => say!(lang,
                "AMERIKANER is all tricks with a partner, for {} and {} points. SOLO is all tricks alone, for {target}.",
                "AMERIKANER er alle stikk med makker, for {} og {} poeng. SOLO er alle stikk alene, for {target}.", shown(declarer), shown(partner)),
            _ => say!(lang, "AMERIKANER is all tricks alone{no_trump}, for {target} points.", "AMERIKANER er alle stikk alene{no_trump}, for {target} poeng."),
        },
        match switches.rounds {
            Some(rounds) => say!(lang, "The highest score after round {rounds} wins.", "Den som har flest poeng etter runde {rounds}, vinner."),
            None => say!(lang, "The game ends when a player has {target} points.", "Kampen er over når en spiller har {target} poeng."),
        },
    ]);
    sentences
}
