//! Makes `schemas/openapi.json` from the routes and their structs, and holds the file to that.
//! `UPDATE_SCHEMAS=1 cargo test --lib openapi` writes it.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::reply::{Error, JSON};
use super::routes::{self, Route};
pub(super) use crate::club::access::Need;
use crate::club::answer::{GameRow, Relayed};
use crate::club::request::values::*;
use crate::club::request::{NewPlayer, Wish};
use crate::json::answers;
use crate::{log, paper, store, tournament};

const SCHEMAS: &str = "#/components/schemas/";
/// The shapes that are written by hand, since they are the original's or those of a file.
const DEFINITIONS: &str = include_str!("../../schemas/amerikaner.schema.json");

answers! {
    Updates { updates: Vec<store::Update> }
}

macro_rules! shapes {
    ($($type:ty => |$generator:pat_param| $schema:expr;)*) => {$(
        impl JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    )*};
}

fn defined(name: &str) -> Schema {
    Schema::new_ref(format!("#/$defs/{name}"))
}

fn text(description: &str) -> Schema {
    json_schema!({ "type": "string", "description": description })
}

fn one_of(names: &[&str]) -> Schema {
    json_schema!({ "type": "string", "enum": names })
}

shapes! {
    crate::Seat => |_| defined("seat");
    crate::Points => |_| defined("points");
    crate::Rules => |_| defined("rules");
    crate::CardSet => |_| defined("cards");
    crate::View => |_| defined("view");
    crate::json::BriefView => |_| defined("view");
    crate::Action => |_| defined("action");
    crate::Legal => |_| defined("legal");
    log::Hash => |_| defined("hex256");
    log::PlayerKey => |_| defined("hex256");
    OwnKey => |_| defined("hex256");
    log::Signature => |_| text("An Ed25519 signature, as 128 hex digits.");
    log::Status => |_| defined("status");
    log::BotPin => |_| defined("botPin");
    paper::Motion => |_| defined("motion");
    paper::Sheet => |_| defined("sheet");
    store::Summary => |_| defined("listRow");
    store::Update => |_| defined("update");
    store::News => |_| defined("news");
    store::Position => |_| text("A place in the feed.");
    tournament::Opening => |_| defined("opening");
    tournament::Ranking => |_| defined("ranking");
    tournament::Season => |_| defined("season");
    tournament::SignedHead => |_| text("The seal of a roll call.");
    GameRow => |_| defined("listRow");
    Relayed<tournament::Ranking> => |_| defined("ranking");
    Whole => |_| defined("count");
    Millis => |_| defined("count");
    Handling => |_| defined("action");
    SecretSeed => |_| defined("hex256");
    Head => |_| defined("hex256");
    NewId => |_| defined("id");
    StatusName => |_| defined("status");
    ScoringName => |_| defined("scoring");
    UnreadMotion => |_| defined("motion");
    UnreadRow => |_| defined("sheetRow");
    SecretKey => |_| text("The line of a secret key. Only the operator may send it, and only over loopback or TLS.");
    After => |_| text("The position to begin after.");
    AccountId => |_| text("The host's own id for a player: 1 to 256 bytes.");
    DeviceId => |_| text("16 to 128 random characters, which the device keeps to itself.");
    PairingName => |_| one_of(&["rotate", "swiss"]);
    Order => |_| one_of(&["id", "newest"]);
    LangCode => |_| one_of(&["en", "no"]);
    PageSize => |_| json_schema!({ "type": "integer", "minimum": 1, "maximum": 1000 });
    BotName => |_| json_schema!({ "type": ["boolean", "string"], "description": "A bot's name, or true for the default." });
    OnPaper => |_| json_schema!({ "anyOf": [{ "type": "boolean" }, defined("house")], "description": "True, or house rules, for real cards." });
    NewPlayer => |generator| json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<Wish>()] });
}

/// Makes an answer's `content`.
pub(super) type Content = Box<dyn FnOnce(&mut SchemaGenerator) -> Value>;

pub(super) fn json<T: JsonSchema>() -> Content {
    Box::new(|generator| json!({ JSON: { "schema": generator.subschema_for::<T>() } }))
}

pub(super) fn media(types: &'static str) -> Content {
    let schema = match types {
        "application/octet-stream" | crate::club::request::WORKBOOK => {
            json!({ "type": "string", "format": "binary" })
        }
        _ => json!({ "type": "string" }),
    };
    Box::new(move |_| types.split(" | ").map(|one| (one, json!({ "schema": schema }))).collect())
}

pub(super) struct Api {
    requests: SchemaGenerator,
    answers: SchemaGenerator,
    paths: Value,
}

impl Api {
    pub(super) fn request<R: Route + JsonSchema>(&mut self, name: &str, content: Content) {
        let mut schema = R::json_schema(&mut self.requests).to_value();
        let summary = schema["description"].take();
        // A request that wraps another has its keys.
        if let Some(inner) = schema["$ref"]
            .as_str()
            .and_then(|it| it.strip_prefix(SCHEMAS).or(it.strip_prefix("#/$defs/")))
        {
            schema = self.requests.definitions()[inner].clone();
        }
        let operation = self.operation(R::METHOD, R::PATH, name, R::NEED, content);
        operation["summary"] = summary;
        let has_keys = schema["properties"].is_object();
        if R::METHOD == "get" {
            let parameter = |(name, schema): (&String, &Value)| {
                let mut schema = schema.get("anyOf").map_or(schema, |or_null| &or_null[0]).clone();
                if let Some(first) = schema["type"].get(0).cloned() {
                    schema["type"] = first;
                }
                json!({ "name": name, "in": "query", "schema": schema })
            };
            let parameters = schema["properties"].as_object().into_iter().flatten().map(parameter);
            operation["parameters"].as_array_mut().unwrap().extend(parameters);
        } else if has_keys || schema["type"] == "array" {
            let content = if has_keys { json::<R>() } else { media("application/octet-stream") };
            let is_required = !has_keys || schema["required"].is_array();
            self.paths[R::PATH][R::METHOD]["requestBody"] =
                json!({ "required": is_required, "content": content(&mut self.requests) });
        }
        let responses = self.paths[R::PATH][R::METHOD]["responses"].as_object_mut().unwrap();
        for status in R::STATUSES {
            responses.insert(status.to_string(), responses["200"].clone());
        }
        responses.retain(|status, _| status != "200" || R::STATUSES.contains(&200));
    }

    pub(super) fn plain(
        &mut self,
        path: &str,
        name: &str,
        summary: &str,
        need: Need,
        content: Content,
    ) {
        self.operation("get", path, name, need, content)["summary"] = summary.into();
    }

    fn operation(
        &mut self,
        method: &str,
        path: &str,
        name: &str,
        need: Need,
        content: Content,
    ) -> &mut Value {
        let in_path = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameter = |name| {
            let schema =
                if name == "n" { defined("seat") } else { json_schema!({ "type": "string" }) };
            json!({ "name": name, "in": "path", "required": true, "schema": schema })
        };
        let callers = match need {
            Need::Nothing => "anyone",
            Need::Read => "the operator, a director or a reader",
            Need::Follow => {
                "the operator, a director, a reader, or one with a token of this game or tournament"
            }
            Need::Direct => "the operator or a director",
            Need::TakePart => "a seat, the operator or a director",
            Need::Play | Need::Sit => "a seat",
            Need::Gather => {
                "one with the table's invitation or one of its tokens, the operator, a director or a reader"
            }
            Need::SitDown => "one with the table's invitation, the operator or a director",
            Need::Review => {
                "one with a token of this game or of its report, the operator, a director or a reader"
            }
            Need::Attend => "a tournament's player",
            Need::Join => "one with a seat's link",
        };
        self.paths[path][method] = json!({
            "operationId": name,
            "description": format!("For {callers}."),
            "security": if need == Need::Nothing { json!([]) } else { json!([{ "bearer": [] }]) },
            "parameters": Vec::from_iter(in_path.map(parameter)),
            "responses": {
                "200": { "description": "Done.", "content": content(&mut self.answers) },
                "default": { "$ref": "#/components/responses/Error" },
            },
        });
        &mut self.paths[path][method]
    }
}

/// Makes a schema fit for generators of clients, and notes the hand-written shapes that it refers to.
fn adapt(value: &mut Value, wanted: &mut Vec<(String, String)>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| adapt(item, wanted)),
        Value::Object(object) => {
            if let Some(name) =
                object.get("$ref").and_then(|to| to.as_str()?.strip_prefix("#/$defs/"))
            {
                let title = name[..1].to_uppercase() + &name[1..];
                wanted.push((name.into(), title.clone()));
                object.insert("$ref".into(), format!("{SCHEMAS}{title}").into());
            }
            // One generator writes code for a constant `true` that does not parse.
            if object.get("const").is_some_and(Value::is_boolean) {
                object.remove("const");
                object.insert("type".into(), "boolean".into());
            }
            // Generators take a key with a default to be required, and know no Rust's sizes of numbers.
            object.retain(|key, value| match &**key {
                "default" => value.is_object(),
                "format" => !value.as_str().is_some_and(|format| format.contains("int")),
                _ => true,
            });
            object.values_mut().for_each(|value| adapt(value, wanted));
        }
        _ => {}
    }
}

fn document() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut api = Api {
        requests: settings.clone().for_deserialize().into_generator(),
        answers: settings.for_serialize().into_generator(),
        paths: json!({}),
    };
    routes::describe(&mut api);
    let error = json::<Error>()(&mut api.answers);
    let mut schemas: Map<_, _> = api.answers.take_definitions(true);
    for (name, schema) in api.requests.take_definitions(true) {
        assert!(
            schemas.insert(name.clone(), schema.clone()).is_none_or(|old| old == schema),
            "{name}"
        );
    }
    let mut document = json!({
        "openapi": "3.1.0",
        "info": {
            "title": "amerikaner-replay serve",
            "version": "1",
            "description": "Live games of Amerikaner. docs/server.md is the manual.",
            "license": { "name": "MIT", "identifier": "MIT" },
        },
        "paths": api.paths,
        "components": {
            "schemas": schemas,
            "responses": { "Error": { "description": "A refusal.", "content": error } },
            "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } },
        },
    });
    let mut definitions = serde_json::from_str::<Value>(DEFINITIONS).unwrap()["$defs"].take();
    // An answer never has a card's short id, and a client should not have to allow for it.
    definitions["card"] = definitions["card"]["oneOf"][0].take();
    let mut wanted = Vec::new();
    adapt(&mut document, &mut wanted);
    while let Some((name, title)) = wanted.pop() {
        if let Some(mut shape) = definitions.as_object_mut().unwrap().remove(&name) {
            adapt(&mut shape, &mut wanted);
            let schemas = document["components"]["schemas"].as_object_mut().unwrap();
            assert!(schemas.insert(title, shape).is_none(), "a struct is also called {name}");
        }
    }
    document
}

#[test]
fn the_file_is_what_the_structs_give() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/schemas/openapi.json");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(path, format!("{:#}\n", document())).unwrap();
    }
    let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(file == document(), "run this test again with UPDATE_SCHEMAS=1");
}
