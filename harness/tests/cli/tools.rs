//! Programs beyond Rust and a C compiler. `ci/tools/` installs them.

use std::env;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use crate::bench::Bench;

/// None if the test must be skipped.
pub fn find(names: &[&str]) -> Option<PathBuf> {
    let found = names.iter().find_map(|name| which::which(name).ok());
    if found.is_none() {
        assert!(env::var_os("TICKPROOF_REQUIRE_ALL").is_none_or(|value| value != "1"), "{} is absent", names[0]);
        eprintln!("skipped: {} is absent", names[0]);
    }
    found
}

const PAGE_HELPERS: &str = "
    const all = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
    const texts = (selector) => all(selector).map((node) => node.innerText.trim().replace(/\\s+/g, ' '));
    const choose = (name, value) => {
        const control = document.querySelector(`#filters [name=${name}]`);
        control.value = value;
        control.dispatchEvent(new Event('input', { bubbles: true }));
    };";

/// Opens `page.html` in headless Chromium, and gives what the body of a JavaScript function returns there.
pub fn in_browser(bench: &Bench, fragment: &str, body: &str) -> Option<Value> {
    let browser = find(&["chromium", "chromium-browser", "google-chrome"])?;
    let driver = format!(
        "<script>{{ {PAGE_HELPERS}
            let answer;
            try {{ answer = (() => {{ {body} }})(); }} catch (error) {{ answer = error.stack; }}
            document.documentElement.textContent = `answer:${{encodeURIComponent(JSON.stringify(answer))}}:end`;
        }}</script>"
    );
    bench.write("driven.html", bench.read("page.html") + &driver);
    let profile = format!("--user-data-dir={}", bench.path("profile").display());
    let address = format!("file://{}#{fragment}", bench.path("driven.html").display());
    let mut arguments = vec!["--headless", "--disable-gpu", "--no-first-run", "--dump-dom", &profile, &address];
    arguments.extend(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
    // Chromium's sandbox does not start as root.
    arguments.extend((bench.tool("id", &["-u"]).trim() == "0").then_some("--no-sandbox"));
    let document = bench.tool(browser.to_str().unwrap(), &arguments);
    let answer = document.split_once("answer:").and_then(|(_, rest)| rest.split_once(":end")).expect(&document).0;
    Some(serde_json::from_str(&percent_decode_str(answer).decode_utf8().unwrap()).unwrap())
}
