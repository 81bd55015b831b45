//! Play judged: a season's, and a player's own after a game.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use serde_json::json;

use super::values::{LangCode, language};
use super::{Answered, Request};
use crate::club::access::{Actor, Cards, Need};
use crate::club::answer::{Coached, CoachedMove, Document};
use crate::club::subject::GameId;
use crate::club::{Club, Refusal};
use crate::review::coach::costliest;
use crate::tournament::Season;
use crate::web::season_page;

/// One request works no longer, so that the page can show how far it has come, and the work stops when she leaves it.
const WORK_FOR: Duration = Duration::from_secs(2);
const COSTLIEST: usize = 3;

requests! {
    /// Skill, cards and fair play in all games that are over. Ask again until `done` is `deals`
    GetAnalysis { lang: Option<LangCode> }

    /// The season as one HTML file to publish, with nothing on fair play
    GetSeasonPage { best: Option<NonZeroUsize>, lang: Option<LangCode> }

    /// The seat's three costliest mistakes, once the game is over
    GetCoaching { lang: Option<LangCode> }
}

impl Request for GetAnalysis {
    type About = ();
    type Answer = Document;
    const NEED: Need = Need::Direct;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        let ((league, _), memory, lang) =
            (club.league()?, &club.host.set_up.analyses, language(&self.lang));
        let end = Instant::now() + WORK_FOR;
        let (done, deals) = (league.prepare(memory, &|| Instant::now() < end), league.deal_count());
        let mut answer = json!({ "done": done, "deals": deals });
        if done == deals {
            let analysis = league.analyze(memory, &|| ());
            let told = analysis.on_fair_play(lang).into_iter().map(|(text, evidence)| {
                let moves = evidence.iter().map(
                    |it| json!({ "game": it.game, "step": it.step, "text": it.describe(lang) }),
                );
                json!({ "text": text, "moves": Vec::from_iter(moves) })
            });
            (answer["players"], answer["fairPlay"]) = (json!(analysis.published()), told.collect());
        }
        Ok(Document { media_type: "application/json", bytes: answer.to_string().into() })
    }
}

impl Request for GetSeasonPage {
    type About = ();
    type Answer = Document;
    const NEED: Need = Need::Direct;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        let (league, evenings) = club.league()?;
        let analysis = league.analyze(&club.host.set_up.analyses, &|| ());
        let page = season_page(&Season::of(&evenings, self.best), &analysis, language(&self.lang));
        Ok(Document { media_type: "application/octet-stream", bytes: page.into() })
    }
}

impl Request for GetCoaching {
    type About = GameId;
    type Answer = Coached;
    const NEED: Need = Need::Sit;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (seat, log, lang) =
            (actor.seat().ok_or(Refusal::NeedsSeat)?, club.store.log(id)?, language(&self.lang));
        if club.is_in_play(id)? {
            return Err(Refusal::StillRunning);
        }
        let sees_all = club.may_see(actor, id, Cards::All).is_ok();
        let moves =
            costliest(&log, seat, COSTLIEST, sees_all).into_iter().map(|(round, step, advice)| {
                let sentences = [advice.in_foresight(lang)]
                    .into_iter()
                    .chain(advice.in_hindsight(lang).filter(|_| sees_all));
                CoachedMove { round, step, text: Vec::from_iter(sentences).join(" ") }
            });
        Ok(Coached { moves: moves.collect() })
    }
}
