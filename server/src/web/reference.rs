//! The API's reference, from its OpenAPI document.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use maud::{Markup, html};
use serde_json::{Value, json};
use utoipa::openapi::OpenApi;

use super::Page;

pub(super) fn page(document: &OpenApi) -> Page {
    static BODY: OnceLock<Markup> = OnceLock::new();
    let lead = html! {
        p.note {
            "Routes are under " code { "/api/v1" } ". "
            "A token goes in " code { "Authorization: Bearer TOKEN" }
            ". A refusal is an " a href="api#ApiError" { "ApiError" } ". For programs, there is "
            a href="api/v1/openapi.json" { "openapi.json" } "."
        }
    };
    Page::new("API", "Reference", "Everything that the game asks of this server.")
        .lead(lead)
        .body(BODY.get_or_init(|| reference(&json!(document))).clone())
}

fn reference(document: &Value) -> Markup {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (path, item) in fields(&document["paths"]) {
        let path = path.trim_start_matches("/api/v1");
        let group = match path.split('/').nth(1).unwrap_or_default() {
            "healthz" | "openapi.json" => "server",
            "sessions" => "accounts",
            "follows" => "players",
            "library" => "songs",
            "tickets" => "runs",
            "rooms" | "quick-match" => "races",
            other => other,
        };
        let operations = fields(item).map(|(method, details)| operation(method, path, details));
        groups.entry(group).or_default().extend(operations);
    }
    html! {
        div.column.reference {
            nav.tabs aria-label="Sections" {
                @for group in groups.keys().chain([&"types"]) { a href={ "api#" (group) } { (group) } }
            }
            @for (group, operations) in &groups {
                section.panel id=(group) { h2 { (group) } @for one in operations { (one) } }
            }
            section.panel #types {
                h2 { "Types" }
                @for (name, schema) in fields(&document["components"]["schemas"]) {
                    article id=(name) {
                        h3 { (name) }
                        p { (prose(&schema["description"])) }
                        (shape(schema))
                    }
                }
            }
        }
    }
}

fn operation(method: &str, path: &str, details: &Value) -> Markup {
    let tint = match method {
        "get" => "cyan",
        "post" => "green",
        "delete" => "red",
        _ => "gold",
    };
    let replies = fields(&details["responses"]).filter(|(status, _)| !status.ends_with("XX"));
    html! {
        details {
            summary {
                span class={ "badge " (tint) } { (method.to_uppercase()) }
                code { (path) }
                @match items(&details["security"]).count() {
                    0 => {},
                    1 => span.tag { "token" },
                    _ => span.tag { "token optional" },
                }
                small { (prose(&details["summary"])) }
            }
            p { (prose(&details["description"])) }
            dl.fields {
                @for parameter in items(&details["parameters"]) {
                    @let mark = if parameter["in"] == "query" { "?" } else { "" };
                    dt { code { (mark) (parameter["name"].as_str().unwrap_or_default()) } }
                    dd { (shape(&parameter["schema"])) " " small { (prose(&parameter["description"])) } }
                }
                @for (_, body) in fields(&details["requestBody"]["content"]) {
                    dt { "Body" }
                    dd { (shape(&body["schema"])) }
                }
                @for (status, reply) in replies {
                    dt { (status) }
                    dd {
                        @for (_, body) in fields(&reply["content"]) { (shape(&body["schema"])) " " }
                        small { (prose(&reply["description"])) }
                    }
                }
            }
        }
    }
}

/// A schema's type, with links to those that have names.
fn shape(schema: &Value) -> Markup {
    let list = |parts: Vec<Markup>, between: &str| {
        html! {
            @for (index, part) in parts.iter().enumerate() { @if index > 0 { (between) } (part) }
        }
    };
    let shapes = |key| items(&schema[key]).map(shape).collect();
    if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
        html! { a href={ "api#" (name) } { (name) } }
    } else if schema["oneOf"].is_array() {
        list(shapes("oneOf"), " or ")
    } else if schema["allOf"].is_array() {
        list(shapes("allOf"), " with ")
    } else if schema["enum"].is_array() {
        list(items(&schema["enum"]).map(|value| html! { code { (value) } }).collect(), " or ")
    } else if schema["prefixItems"].is_array() {
        html! { "[" (list(shapes("prefixItems"), ", ")) "]" }
    } else if schema["items"].is_object() {
        html! { "list of " (shape(&schema["items"])) }
    } else if schema["properties"].is_object() {
        html! {
            dl.fields {
                @for (name, field) in fields(&schema["properties"]) {
                    @let mut forms = items(&field["oneOf"]).chain([field]);
                    @let described = forms.find_map(|one| one.get("description"));
                    dt { code { (name) } }
                    dd { (shape(field)) @if let Some(text) = described { " " small { (prose(text)) } } }
                }
            }
        }
    } else {
        let kinds = items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str);
        list(kinds.map(|kind| html! { (kind) }).collect(), " or ")
    }
}

/// A doc comment, whose code is between backticks.
fn prose(text: &Value) -> Markup {
    let text = text.as_str().unwrap_or_default().replace("[`", "`").replace("`]", "`");
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}
