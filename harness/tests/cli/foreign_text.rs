//! Whatever a library prints or returns stays text, and no report holds the environment.

use rstest::{fixture, rstest};
use serde_json::json;

use crate::bench::{ADD, Bench, Outcome, bench};
use crate::tools::in_browser;

const MARKUP: &str = "</script><img src=x onerror=alert(1)>]]>&amp;";
/// In C's notation: clear the screen, ring, go back, reverse the line, and speak to a CI system.
const CONTROLS: &str = r"\x1b[2J\a\r\xc2\x9b\xe2\x80\xae\xef\xbf\xbf\xff\n::error::forged\n##[error]forged %0A";
const LIBRARY: &str = "<b>,::lib\u{1b}[1m.so";
const SECRET: &str = "value-that-no-report-may-hold";

struct Noisy {
    bench: Bench,
    outcome: Outcome,
}

/// A run, with every report, of a library that both prints and returns the text.
#[fixture]
fn noisy(bench: Bench) -> Noisy {
    let code = format!(
        r#"const char *toy_name(void) {{ return "{MARKUP}{CONTROLS}"; }}
           int toy_negate(int value) {{ fputs(toy_name(), stderr); return value; }}"#
    );
    bench.library(LIBRARY, &[ADD, &code], &[]);
    let mut run = bench.run_command(&["--lib", LIBRARY, "--verbose", "--junit", "junit.xml", "--html", "page.html"]);
    run.args(["--markdown", "summary.md"]);
    let outcome = Outcome::of(run.env("GITHUB_ACTIONS", "true").env("SOME_TOKEN", SECRET));
    outcome.exits(1);
    Noisy { bench, outcome }
}

#[track_caller]
fn assert_inert(text: &str) {
    let steers = |c: char| c.is_control() && c != '\n' || "\u{202e}\u{ffff}".contains(c);
    assert!(!text.contains(steers) && !text.contains("##["), "{text:?}");
    assert!(text.lines().all(|line| !line.trim_start().starts_with("::error::")), "{text}");
}

#[rstest]
fn in_the_terminal_and_annotations(noisy: Noisy) {
    let Noisy { outcome, .. } = noisy;
    assert_inert(&(outcome.stdout.clone() + &outcome.stderr));
    outcome.prints(&format!("| {MARKUP}\\u{{1b}}[2J")).prints(&format!("name = \"{MARKUP}"));
    let commands: Vec<_> = outcome.stdout.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    let [annotation] = commands[..] else { panic!("{commands:?}") };
    let (properties, message) = annotation[2..].split_once("::").unwrap();
    assert!(properties.starts_with("error file=suite/cases/toy/others.toml,line="), "{properties}");
    assert_eq!(properties.split(',').count(), 3, "{properties}");
    assert!(message.contains("forged %250A%0A"), "{message}");
}

#[rstest]
fn in_junit(noisy: Noisy) {
    let xml = noisy.bench.read("junit.xml");
    assert_inert(&xml);
    let document = roxmltree::Document::parse(&xml).unwrap();
    for tag in ["failure", "system-out"] {
        let node = document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
        assert!(node.text().unwrap().contains(MARKUP), "{xml}");
    }
}

#[rstest]
fn in_the_page(noisy: Noisy) {
    let page = noisy.bench.read("page.html");
    assert_inert(&page);
    assert!(!page.contains("<img") && !page.contains("<b>,"));
    let script = "
        all('.requirement').forEach((row) => row.click());
        const details = all('.case').map((_, index) => (all('.case')[index].cells[0].click(), texts('.detail')));
        return [all('img').length, details.join()];";
    let Some(shown) = in_browser(&noisy.bench, "", script) else { return };
    assert_eq!(shown[0], json!(0));
    let details = shown[1].as_str().unwrap();
    assert!(details.contains(&format!("| {MARKUP}")) && details.contains(&format!("name = \"{MARKUP}")), "{details}");
}

#[rstest]
fn in_a_diff_and_a_merge(noisy: Noisy) {
    let Noisy { bench, .. } = noisy;
    bench.write("noisy.json", bench.read("results.json"));
    bench.run(&["--lib", "libgood.so"]);
    assert_inert(&bench.tickproof(&["diff", "results.json", "noisy.json"]).exits(1).prints(MARKUP).stdout);
    assert_inert(&bench.tickproof(&["report", "noisy.json", "--html", "page.html"]).exits(0).stdout);
}

#[rstest]
fn in_the_summary(bench: Bench) {
    let code = "int toy_negate(int value) { fputs(\"`<img>`` @all\", stderr); abort(); }";
    bench.library(LIBRARY, &[ADD, code], &[]);
    bench.run(&["--lib", LIBRARY, "negate", "--markdown", "summary.md"]).exits(1);
    let summary = bench.read("summary.md");
    assert_inert(&summary);
    assert!(summary.contains("### &lt;b&gt;,::lib") && summary.contains(" ``` | `<img>`` @all ```\n"), "{summary}");
}

#[rstest]
fn in_markdown(bench: Bench) {
    bench.edit("suite/cases/toy/api.toml", "a sum is exact", r"<img> | [a](b) *c* `d` _e_ f_g\n# h");
    let outcome = bench.tickproof(&["requirements", "--suite", "suite", "--api", "toy"]);
    outcome.exits(0).prints(r"| TOY-1 | must | &lt;img&gt; \| \[a\](b) \*c\* \`d\` \_e\_ f_g\\n\# h | toy.h |");
    outcome.prints("<summary>2 cases</summary>toy::sums::small<br>toy::sums::large");
}

#[rstest]
fn no_report_holds_the_environment(noisy: Noisy) {
    let Noisy { bench, outcome } = noisy;
    let files = ["results.json", "junit.xml", "page.html", "summary.md"].map(|file| bench.read(file));
    let broken_compiler = Outcome::of(bench.run_command(&["--cc", "false"]).env("SOME_TOKEN", SECRET));
    for text in files.iter().chain([&outcome.stdout, &outcome.stderr, &broken_compiler.exits(2).stderr]) {
        assert!(!text.contains(SECRET) && !text.contains("SOME_TOKEN"), "{text}");
    }
}
