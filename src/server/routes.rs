//! The table of routes. The router, the command's calls and the OpenAPI file are all made from it.

use std::sync::Arc;

use axum::Router;
use axum::routing::{delete, get, post, put};
use tower_http::limit::RequestBodyLimitLayer;

use super::app::App;
use super::call::InPath;
use super::codes::QrCodes;
use super::door::answer;
use super::{events, feed, operations, pages, slow};
use crate::club::Refusal;
use crate::club::request::*;

const MAX_BODY_BYTES: usize = 64 << 10;
const MAX_ROSTER_BYTES: usize = 2 << 20;

pub(crate) trait Route: Request<About: InPath> {
    /// In lower case.
    const METHOD: &str;
    const PATH: &str;
}

/// A request is answered by [`answer`] unless a handler follows `by`. What follows `as` stands for an answer
/// that is no struct: a media type, or the struct that has its shape.
macro_rules! routes {
    (
        $($method:ident $path:literal $operation:ident: $request:ident $(by $handler:path,)? $(as $shape:expr)?;)*
        ---
        $($own_path:literal $own_operation:ident: $own_handler:path, $summary:literal $need:ident as $own_shape:expr;)*
    ) => {
        $(impl Route for $request {
            const METHOD: &str = stringify!($method);
            const PATH: &str = $path;
        })*

        fn all() -> Router<Arc<App>> {
            Router::new()
                $(.route($path, $method(routes!(@or $($handler,)? answer::<$request>,)).layer(limit($path))))*
                $(.route($own_path, get($own_handler).layer(limit($own_path))))*
        }

        #[cfg(test)]
        pub(super) fn describe(api: &mut super::openapi::Api) {
            use super::openapi::{Need, Updates, json, media};
            $(api.request::<$request>(
                stringify!($operation),
                routes!(@or $($shape,)? json::<<$request as Request>::Answer>(),),
            );)*
            $(api.plain($own_path, stringify!($own_operation), $summary, Need::$need, $own_shape);)*
        }
    };
    (@or $first:expr, $($other:expr,)?) => { $first };
}

routes! {
    get "/games" listGames: ListGames;
    post "/games" createGame: CreateGame;
    get "/games/{id}" getGame: GetGame;
    get "/games/{id}/tokens" getTokens: GetTokens;
    post "/games/{id}/join" join: Join;
    put "/games/{id}/seats/{n}" seatPlayer: SeatPlayer;
    post "/games/{id}/seats/{n}/revoke" revokeSeat: RevokeSeat;
    post "/games/{id}/spectators/revoke" revokeSpectators: RevokeSpectators;
    post "/games/{id}/rulings" rule: Rule;
    post "/games/{id}/abandon" abandonGame: AbandonGame;
    post "/games/{id}/resume" resume: Resume;
    get "/games/{id}/view" getView: GetView;
    post "/games/{id}/actions" act: Act;
    post "/games/{id}/sheet" markSheet: MarkSheet;
    post "/games/{id}/key" setSeatKey: SetSeatKey;
    post "/games/{id}/call" callDirector: CallDirector;
    post "/games/{id}/leave" leaveSeat: LeaveSeat;
    post "/games/{id}/return" returnToSeat: ReturnToSeat;
    post "/games/{id}/stop" wishToStop: WishToStop;
    get "/games/{id}/hint" getHint: GetHint;
    get "/games/{id}/coach" getCoaching: GetCoaching;
    post "/games/{id}/again" playAgain: PlayAgain;
    get "/games/{id}/decisions" getDecisions: GetDecisions;
    get "/games/{id}/events" getEvents: GetEvents by events::scan, as json::<Updates>();
    get "/games/{id}/stream" followEvents: FollowEvents by events::stream, as media("text/event-stream");
    get "/games/{id}/log" getLog: GetLog by slow::log, as media("application/x-ndjson");
    get "/games/{id}/file" getLogFile: GetLogFile as media("application/octet-stream");
    get "/games/{id}/scene" getScene: GetScene by slow::scene,;
    get "/games/{id}/report" getReport: GetReport by slow::report::<GetReport>, as json::<serde_json::Map<_, _>>();
    get "/games/{id}/report/file" getReportFile: GetReportFile by slow::report::<GetReportFile>, as media("application/octet-stream");
    get "/games/{id}/report/reason" getReason: GetReason by slow::report::<GetReason>, as json::<serde_json::Map<_, _>>();
    get "/games/{id}/report/links" getReportLinks: GetReportLinks;
    get "/tables" listTables: ListTables;
    post "/tables" openTable: OpenTable;
    get "/tables/{id}" getTable: GetTable;
    delete "/tables/{id}" callOffTable: CallOffTable;
    post "/tables/{id}/join" joinTable: JoinTable;
    post "/tables/{id}/fill" fillTable: FillTable;
    post "/tables/{id}/chance" contributeToShuffle: ContributeToShuffle;
    get "/feed" getFeed: GetFeed;
    get "/feed/stream" followFeed: FollowFeed by feed::stream, as media("text/event-stream");
    get "/tournaments" listTournaments: ListTournaments;
    post "/tournaments" openTournament: OpenTournament;
    get "/tournaments/{id}" getTournament: GetTournament;
    post "/tournaments/{id}/check-in" checkIn: CheckIn;
    post "/tournaments/{id}/roster" checkInRoster: CheckInRoster;
    post "/tournaments/{id}/check-in/preview" previewCheckIn: PreviewCheckIn;
    post "/tournaments/{id}/roster/preview" previewRoster: PreviewRoster;
    post "/tournaments/{id}/swap" swap: Swap;
    post "/tournaments/{id}/cancel" cancelTournament: Cancel;
    post "/tournaments/{id}/withdraw" withdraw: Withdraw;
    post "/tournaments/{id}/roll-call" rollCall: CallRoll;
    post "/tournaments/{id}/draw" draw: Draw;
    post "/tournaments/{id}/chance" contributeToDraw: ContributeToDraw;
    post "/tournaments/{id}/key" setPlayerKey: SetPlayerKey;
    post "/tournaments/{id}/close" closeTournament: CloseTournament;
    post "/tournaments/{id}/timer" setTimer: SetTimer;
    post "/tournaments/{id}/new-link" newLink: NewLink;
    get "/tournaments/{id}/links" getLinks: GetLinks;
    get "/tournaments/{id}/board" getBoard: GetBoard;
    get "/tournaments/{id}/standings" getStandings: GetStandings;
    get "/tournaments/{id}/log" getTournamentLog: GetTournamentLog as media("application/octet-stream");
    get "/tournaments/{id}/sheets" getSheets: GetSheets as media("text/html; charset=utf-8");
    get "/tournaments/{id}/results" getResults: GetResults as media(WORKBOOK);
    get "/season" getSeason: GetSeason;
    get "/season/results" getSeasonResults: GetSeasonResults as media(WORKBOOK);
    get "/season/analysis" getAnalysis: GetAnalysis as json::<serde_json::Map<_, _>>();
    get "/season/page" getSeasonPage: GetSeasonPage as media("application/octet-stream");
    get "/people" listPeople: ListPeople;
    post "/people/rename" renamePerson: RenamePerson;
    post "/people/merge" mergePeople: MergePeople;
    post "/people/split" splitPerson: SplitPerson;
    post "/people/forget" forgetName: ForgetName;
    post "/invitations" invite: Invite;
    post "/directors" redeem: Redeem;
    get "/tokens" listTokens: ListTokens;
    post "/tokens" createToken: CreateToken;
    delete "/tokens/{id}" revokeToken: RevokeToken;
    get "/room" getRoom: GetRoom;
    post "/room" openRoom: OpenRoom;
    post "/qr" qrCodes: QrCodes;
    ---
    "/" pages: pages::app, "The pages for players and directors" Nothing as media("text/html; charset=utf-8");
    "/report" reportPage: pages::report, "The page that shows a game's report" Nothing as media("text/html; charset=utf-8");
    "/assets/{file}" asset: pages::asset, "A page's script, style sheet or signer" Nothing as media("text/javascript; charset=utf-8 | text/css; charset=utf-8 | application/wasm");
    "/openapi.json" openapi: operations::openapi, "This file" Nothing as json::<serde_json::Map<_, _>>();
    "/amerikaner.schema.json" definitions: operations::definitions, "The shapes of the files and of the command's JSON" Nothing as json::<serde_json::Map<_, _>>();
    "/health" health: operations::health, "Whether the store takes writes" Nothing as json::<operations::Health>();
    "/metrics" metrics: operations::metrics, "Counts for Prometheus" Read as media(super::metrics::CONTENT_TYPE);
}

fn limit(path: &str) -> RequestBodyLimitLayer {
    let has_players =
        [CheckIn::PATH, CheckInRoster::PATH, PreviewCheckIn::PATH, PreviewRoster::PATH]
            .contains(&path);
    RequestBodyLimitLayer::new(if has_players { MAX_ROSTER_BYTES } else { MAX_BODY_BYTES })
}

pub(super) fn router(app: Arc<App>) -> Router {
    (all().fallback(async || Refusal::NoSuchRoute))
        .method_not_allowed_fallback(async || Refusal::WrongMethod)
        .with_state(app)
}
