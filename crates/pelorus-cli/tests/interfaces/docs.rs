//! The examples in the documentation work as they are written.

use std::{fs, path::PathBuf};

use pelorus::Code;
use pelorus_testkit::{Pelorus, SampleApp, Site, tools};
use strum::{EnumMessage, IntoEnumIterator};

fn pages() -> Vec<PathBuf> {
    let root = tools::repository();
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "SPEC.md", "CHANGELOG.md", "skills/pelorus/SKILL.md"].map(|page| root.join(page));
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain(others).collect()
}

/// The fenced blocks of a page that are in this language.
fn blocks(page: impl Into<PathBuf>, language: &str) -> Vec<String> {
    let text = fs::read_to_string(tools::repository().join(page.into())).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).map(str::to_owned).collect()
}

/// The arguments of each `pelorus` command in a block, which may run over several lines.
fn commands(block: &str) -> Vec<Vec<String>> {
    let joined = format!("\n{block}").replace("\\\n", "").replace("\n$ ", "\n");
    let command = |rest: &str| {
        let whole_lines = rest.match_indices('\n').map(|(end, _)| &rest[..end]).chain([rest]);
        let words = whole_lines.into_iter().find_map(shlex::split).unwrap();
        words.into_iter().take_while(|word| word != ">").collect()
    };
    joined.split("\npelorus ").skip(1).map(command).collect()
}

#[test]
fn every_command_is_one_that_the_binary_takes() {
    // With no browser, no key and an empty mirror, none of them gets as far as the network.
    let pelorus = Pelorus::new().env("PELORUS_BROWSER", "/no/such/browser");
    let blocks = pages().into_iter().flat_map(|page| [blocks(&page, "sh"), blocks(&page, "console")].concat());
    let commands: Vec<_> = blocks.flat_map(|block| commands(&block)).collect();
    assert!(commands.len() > 25, "{commands:?}");
    let mirror = Site::page("");
    for mut command in commands {
        if command[0] == "install" {
            command.extend(["--index".to_owned(), mirror.url("/")]);
        }
        if let Some(list) = command.iter_mut().skip_while(|word| *word != "--urls").nth(1)
            && list.contains("://")
        {
            *list = mirror.url("/sitemap.xml");
        }
        let output = pelorus.command(&[]).args(&command).run().never_says("try '--help'").never_says("panicked");
        // Whatever can't be done here is refused with a reason.
        let has_reason = ["error: ", "failed "].iter().any(|word| output.mentions(word));
        assert!(output.code == Some(0) || (output.code == Some(2) && has_reason), "{command:?}: {:?}", output.code);
    }
    pelorus.run(&["navigate", "--no-such-flag"]).says("try '--help'");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let letters = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        letters.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            let holds =
                if heading.is_empty() { file.exists() } else { fs::read_to_string(file).is_ok_and(has_heading) };
            assert!(holds, "{} links to {link}", page.display());
        }
    }
}

#[test]
fn the_first_example_shows_what_a_crawl_prints() {
    let app = SampleApp::broken();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let output = pelorus.run(&["navigate", &app.url(""), "--crawl"]).exits(1);
    // Ports and times differ from run to run.
    let without_numbers = |text: &str| text.replace(|letter: char| letter.is_ascii_digit(), "");
    let printed = without_numbers(&(output.stdout + &output.stderr));
    let example = without_numbers(&blocks("README.md", "console")[0]);
    for line in example.lines().filter(|line| !line.starts_with(['$', '…'])) {
        assert!(printed.lines().any(|real| real == line), "{line}\nis not in\n{printed}");
    }
}

#[test]
fn the_table_of_codes_is_the_enum() {
    let row = |code: Code| {
        let status = match code {
            Code::Interrupted => 130,
            Code::Terminated => 143,
            _ => code.exit_code(),
        };
        format!("| `{code}` | {status} | {} |", code.get_documentation().unwrap().trim().replace('\n', " "))
    };
    let mut rows: Vec<String> = Code::iter().map(row).collect();
    rows.sort();
    let page = fs::read_to_string(tools::repository().join("docs/codes.md")).unwrap();
    let listed: Vec<&str> = page.lines().filter(|line| line.starts_with("| `")).collect();
    assert!(listed == rows, "the rows of docs/codes.md should be:\n{}", rows.join("\n"));
}

#[test]
fn the_snapshot_reads_back_and_the_configuration_is_obeyed() {
    let pelorus = Pelorus::new().env("PELORUS_BROWSER", "/no/such/browser");
    let snapshot = &blocks("docs/snapshots.md", "yaml")[0];
    pelorus.write("page.yaml", snapshot);
    assert_eq!(&pelorus.ok(&["snapshot", "--from", "page.yaml"]), snapshot);

    pelorus.write("pelorus.toml", &blocks("docs/configuration.md", "toml")[0]);
    pelorus.write(".env", &blocks("docs/configuration.md", "sh")[0]);
    let verdict = pelorus.run(&["navigate", "/a", "--json"]).json();
    assert_eq!((&verdict["url"], &verdict["code"]), (&"https://staging.example.com/a".into(), &"no-browser".into()));
}

#[test]
fn the_recipe_replays() {
    let row = |number, name| {
        format!(
            "<tr><td>{number}<td>{name}<td><button onclick=\"report('{name}'); out.append('Invoice {number} was deleted.'); left.append('2 invoices left')\">Delete</button>"
        )
    };
    let rows = row("INV-1041", "Acme") + &row("INV-1042", "Globex");
    let (site, pelorus) =
        (Site::page(&format!("<h1>Open invoices</h1><table>{rows}</table><p id=out><p id=left>")), Pelorus::new());
    pelorus.write("recipe.toml", &blocks("docs/recipes.md", "toml")[0]);
    pelorus.ok(&["run", "--url", &site.url("/"), "--recipe", "recipe.toml"]);
    assert_eq!(site.events(), ["Globex"]);
}

#[test]
fn the_playwright_script_is_signed_in() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    pelorus.ok(&["navigate", &app.url("/dashboard"), "--session", "session.json"]);
    let script = blocks("docs/sessions.md", "js")[0]
        .replace(
            "\"playwright\"",
            &format!("\"{}\"", tools::installed("node_modules/playwright-core/index.mjs").display()),
        )
        .replace("launch()", &format!("launch({{ executablePath: \"{}\" }})", tools::browser().display()))
        .replace("https://example.com/admin", &app.url("/berths/7"));
    pelorus.write("example.mjs", script);
    pelorus.program("node", &["example.mjs"]).run().exits(0).says("Berth 7");
}
