//! The frame of a report as one page, with no scripts and no requests. maud escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// `kicker` says what kind of report it is.
pub fn page(kicker: &str, title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · ninefold" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                p.kicker { (kicker) }
                h1 { (title) }
                (body)
            }
        }
    };
    page.into_string()
}
