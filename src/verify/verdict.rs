//! An audit's outcome in a volunteer's words: what is proved, what is not, and what would prove it.

use serde::Serialize;

use super::report::Reach;
use super::{Level, Report};
use crate::lang::{Lang, say};

/// How far an audit can be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Grade {
    /// Everything held, against the auditor's own evidence.
    Proved,
    /// Nothing is wrong, and her evidence covers some of it.
    PartlyProved,
    /// The files agree with themselves, and whoever made them could have made others that do.
    NotProved,
    /// Something could not be checked.
    Unchecked,
    /// Something is wrong.
    Wrong,
}

/// What to tell a person first. It quotes no users' text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The outcome, for programs.
    pub grade: Grade,
    /// The outcome in a few words.
    pub title: String,
    /// The outcome in a sentence.
    pub summary: String,
    /// What held for every game.
    pub shown: Vec<Statement>,
    /// What did not, with what it would take. It is empty where something is wrong.
    pub open: Vec<Statement>,
}

/// What a verdict says of one level.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Statement {
    /// The level's name.
    pub level: &'static str,
    /// A sentence or two.
    pub text: String,
}

#[rustfmt::skip]
impl Report {
    /// The outcome, for people.
    pub fn verdict(&self, lang: Lang) -> Verdict {
        let is_all_paper = self.paper_games > 0 && self.paper_games == self.games;
        let matters = |level: &Level| match level {
            Level::Scores => self.paper_games > 0,
            Level::Signed => self.signatures.games > 0,
            Level::Bots | Level::Deals => !is_all_paper,
            _ => true,
        };
        let is_sound = self.findings.is_empty() && self.games > 0;
        let (shown, open): (Vec<_>, Vec<_>) = Level::EVERY.into_iter().filter(matters).filter(|_| is_sound).partition(|level| self.checked.contains(level));
        let grade = match () {
            () if !self.findings.is_empty() => Grade::Wrong,
            () if !self.unchecked.is_empty() => Grade::Unchecked,
            () if is_sound && open.is_empty() && self.newer.is_empty() => Grade::Proved,
            () if self.reach.dealt + self.reach.sealed > 0 => Grade::PartlyProved,
            () => Grade::NotProved,
        };
        let (title, mut summary) = self.headline(grade, lang);
        summary += match grade {
            _ if self.witnesses == 0 => "",
            Grade::Wrong => lang.pick(
                " Anybody can write a witness file, so this counts against the club only if you saved this file yourself, or where the club has signed both sides.",
                " Hvem som helst kan skrive en vitnefil, så dette teller bare mot klubben hvis du lagret denne filen selv, eller der klubben har signert begge deler."),
            Grade::Proved | Grade::PartlyProved => lang.pick(
                " That holds if you saved this file yourself, from your own page while you played.",
                " Det gjelder hvis du lagret denne filen selv, fra din egen side mens du spilte."),
            Grade::NotProved | Grade::Unchecked => "",
        };
        let state = |level: Level, text| Statement { level: level.name(), text };
        Verdict {
            grade,
            title: title.into(),
            summary,
            shown: shown.into_iter().map(|level| state(level, self.shows(level, lang))).collect(),
            open: open.into_iter().map(|level| state(level, self.why_not(level, lang))).collect(),
        }
    }

    fn headline(&self, grade: Grade, lang: Lang) -> (&'static str, String) {
        let mut games = match self.games {
            1 => say!(lang, "1 game", "1 kamp"),
            count => say!(lang, "{count} games", "{count} kamper"),
        };
        if let count @ 1.. = self.unfinished {
            games += &say!(lang, " ({count} not finished)", " ({count} ikke ferdig)");
        }
        match grade {
            Grade::Proved => (lang.pick("OK, AND PROVED", "OK, OG BEVIST"), say!(lang,
                "Nothing is wrong in {games}, and all of it holds against your own evidence.",
                "Ingenting er galt i {games}, og alt stemmer med bevisene du selv la ved.")),
            Grade::PartlyProved => (lang.pick("OK, AND PARTLY PROVED", "OK, OG DELVIS BEVIST"), say!(lang,
                "No fault was found in {games}, but your own evidence covers only a part.",
                "Ingen feil ble funnet i {games}, men bevisene du la ved, dekker bare en del.")),
            Grade::NotProved => (lang.pick("OK, BUT NOT PROVED", "OK, MEN IKKE BEVIST"), say!(lang,
                "No fault was found in {games}. That only shows that the record agrees with itself: whoever made it could have made another that does.",
                "Ingen feil ble funnet i {games}. Det viser bare at loggen stemmer med seg selv: den som laget den, kunne ha laget en annen som også gjør det.")),
            Grade::Unchecked => (lang.pick("COULD NOT CHECK", "KUNNE IKKE KONTROLLERE"), say!(lang,
                "Not everything could be checked. No fault was found in what was read, {games}.",
                "Ikke alt kunne kontrolleres. Ingen feil ble funnet i det som ble lest, {games}.")),
            Grade::Wrong => (lang.pick("FAILED", "FEIL"), match self.findings.len() {
                1 => say!(lang, "1 fault was found in {games}.", "1 feil ble funnet i {games}."),
                count => say!(lang, "{count} faults were found in {games}.", "{count} feil ble funnet i {games}."),
            }),
        }
    }

    fn shows(&self, level: Level, lang: Lang) -> String {
        let (moves, rounds, newer) = (self.bots.decisions, self.paper_rounds, self.newer.len());
        match level {
            Level::Rules => say!(lang, "Every move is legal, and every score follows from the moves.", "Alle trekk er lovlige, og alle poeng følger av trekkene."),
            Level::Hashes => say!(lang, "The record is whole: nothing in it is damaged or cut off.", "Loggen er hel: ingenting i den er skadet eller kuttet av."),
            Level::Bots if moves == 0 => say!(lang, "No move is recorded as a bot's.", "Ingen trekk er ført som gjort av en bot."),
            Level::Bots => say!(lang, "The bots chose their own moves, from their own cards alone. Moves recomputed: {moves}.", "Botene valgte trekkene sine selv, bare ut fra egne kort. Trekk regnet ut på nytt: {moves}."),
            Level::Deals if self.witnesses > 0 => say!(lang, "Nobody chose the cards or the seats: your phone had a part in each draw, or you saw its dice.{}", "Ingen valgte kortene eller plassene: telefonen din var med i hver trekning, eller du så terningene.{}", self.of_draws(lang)),
            Level::Signed if self.witnesses > 0 => say!(lang, "Every person's move is signed, and those in your seat by your own phone.", "Alle menneskers trekk er signert, og de på din plass av din egen telefon."),
            Level::Signed => say!(lang, "Every person's move is signed by the key that her seat had. Only her witness file shows that the key was hers.", "Alle menneskers trekk er signert med nøkkelen plassen hadde. Bare vitnefilen hennes viser at nøkkelen var hennes."),
            Level::Deals => say!(lang, "Nobody chose the cards or the seats: they follow from the commitment and the dice that you gave.", "Ingen valgte kortene eller plassene: de følger av forpliktelsen og terningene du oppga."),
            Level::Seal if newer > 0 => say!(lang, "Nothing that the club sealed has been changed. Games with something newer, which no seal binds yet: {newer}.", "Ingenting av det klubben forseglet, er endret. Kamper med noe nyere, som ingen segl binder ennå: {newer}."),
            Level::Seal => say!(lang, "Nothing has been changed since the club sealed it.", "Ingenting er endret siden klubben forseglet det."),
            Level::Scores => say!(lang, "Every round on the score sheets is possible or stands by a ruling, and the totals are right. Rounds: {rounds}.", "Alle runder på poengarkene er mulige eller står ved en avgjørelse, og summene stemmer. Runder: {rounds}."),
        }
    }

    /// Which draws rest on dice, and how many were made again.
    #[cfg(feature = "tournament")]
    fn of_draws(&self, lang: Lang) -> String {
        let with_dice = self.draws.iter().filter(|draw| !draw.dice.is_empty());
        let rounds = Vec::from_iter(with_dice.filter_map(|draw| Some(draw.round?.to_string()))).join(", ");
        let thrown_away: usize = self.draws.iter().map(|draw| draw.thrown_away).sum();
        String::from_iter([
            (!rounds.is_empty()).then(|| say!(lang, " Rounds that rest on dice: {rounds}.", " Runder som hviler på terninger: {rounds}.")),
            (thrown_away > 0).then(|| say!(lang, " Attempts that were thrown away, each of which gave the organizer another try: {thrown_away}.", " Forsøk som ble forkastet, og som hvert ga arrangøren en ny sjanse: {thrown_away}.")),
        ].into_iter().flatten())
    }

    #[cfg(not(feature = "tournament"))]
    fn of_draws(&self, _: Lang) -> String {
        String::new()
    }

    fn has_phones(&self) -> bool {
        #[cfg(feature = "tournament")]
        return self.draws.iter().any(|draw| draw.dice.is_empty());
        #[cfg(not(feature = "tournament"))]
        return false;
    }

    /// What is not shown, and what would show it.
    pub(super) fn why_not(&self, level: Level, lang: Lang) -> String {
        let Reach { unhashed, outside_programs, dealt, sealed, promised, skips_bots } = self.reach;
        let (games, paper) = (self.games, self.paper_games);
        let claim = match level {
            Level::Rules => lang.pick("That every move was legal", "At alle trekk var lovlige"),
            Level::Hashes => lang.pick("That the record is whole", "At loggen er hel"),
            Level::Bots => lang.pick("That the bots chose their own moves", "At botene valgte trekkene sine selv"),
            Level::Deals => lang.pick("That nobody chose the cards", "At ingen valgte kortene"),
            Level::Seal => lang.pick("That nothing was changed afterwards", "At ingenting ble endret etterpå"),
            Level::Signed => lang.pick("That each player made her own moves", "At hver spiller gjorde trekkene sine selv"),
            Level::Scores => lang.pick("That the score sheets are right", "At poengarkene stemmer"),
        };
        let part = match if level == Level::Deals { dealt } else { sealed } {
            held @ 1.. if held < games && matches!(level, Level::Deals | Level::Seal) => say!(lang, " (it holds for {held} of {games} games)", " (det holder for {held} av {games} kamper)"),
            _ => String::new(),
        };
        let doubts = Vec::from_iter(self.doubts.iter().filter(|(own, _)| *own == level).map(|(_, words)| words.get(lang)));
        let (unsigned, keyless) = (self.signatures.unsigned, self.signatures.keyless_games);
        let need = match level {
            _ if !doubts.is_empty() => doubts.join(" "),
            Level::Signed if unsigned + keyless > 0 => say!(lang, "Games in which nobody signed: {keyless}. Unsigned moves in the others: {unsigned}.", "Kamper der ingen signerte: {keyless}. Usignerte trekk i de andre: {unsigned}."),
            Level::Rules | Level::Bots | Level::Deals if paper > 0 => say!(lang,
                "That takes recorded cards, which a paper game lacks. Games on paper: {paper} of {games}; any others were checked in full.",
                "Det krever at kortene er ført, og det er de ikke på papir. Kamper på papir: {paper} av {games}; eventuelle andre er fullt kontrollert."),
            Level::Hashes | Level::Bots if unhashed > 0 => say!(lang,
                "A transcript or a sheet cannot show that. Ask for the game's own log, an .amlog file.",
                "En avskrift eller et ark kan ikke vise det. Be om kampens egen logg, en .amlog-fil."),
            Level::Bots if skips_bots => say!(lang, "The bots were left unchecked, as asked (--no-bots).", "Botene ble ikke kontrollert, slik det ble bedt om (--no-bots)."),
            Level::Bots if outside_programs > 0 => say!(lang, "An outside program played, and no file can show how it thought.", "Et eksternt program spilte, og ingen fil kan vise hvordan det tenkte."),
            Level::Deals if promised < games => say!(lang,
                "Only a tournament, or a table that phones shuffled, can show that. Other games: {}.", "Bare en turnering, eller et bord der telefoner stokket, kan vise det. Andre kamper: {}.", games - promised),
            Level::Deals if dealt < games && self.has_phones() => say!(lang, "Bring the witness file of a player whose phone took part.{}", "Legg ved vitnefilen til en spiller med en telefon som var med.{}", self.of_draws(lang)),
            Level::Deals if dealt < games => say!(lang,
                "Bring the commitment that you got before play, and the dice that you saw in each round.",
                "Legg ved forpliktelsen du fikk før spillet, og terningene du så i hver runde."),
            Level::Seal if sealed < games => say!(lang,
                "Bring the club's key or the commitment, as you got it before play. A game outside a closed tournament also needs its seal.",
                "Legg ved klubbens nøkkel eller forpliktelsen, slik du fikk den før spillet. En kamp utenfor en avsluttet turnering trenger også seglet sitt."),
            _ => say!(lang, "Not all of it could be checked.", "Ikke alt kunne kontrolleres."),
        };
        format!("{claim}{part}. {need}")
    }
}
