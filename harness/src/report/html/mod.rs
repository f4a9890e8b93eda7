//! One self-contained page: requirements down, runs across.

mod matrix;

use anyhow::Result;
use minijinja::value::Serde;
use minijinja::{Environment, context};

use super::merge::Run;
use matrix::Matrix;

pub fn render(runs: &[Run]) -> Result<String> {
    let matrix = Matrix::new(runs);
    // Without a `<`, no text can end the element that holds it.
    let data = serde_json::to_string(&matrix)?.replace('<', "\\u003c");
    let values = context! {
        matrix => Serde(&matrix),
        data,
        version => env!("CARGO_PKG_VERSION"),
        style => include_str!("page.css"),
        script => concat!(include_str!("view.js"), include_str!("cases.js"), include_str!("page.js")),
    };
    // The name's ending switches HTML escaping on.
    Ok(Environment::new().render_named_str("page.html", include_str!("page.html"), values)?)
}
