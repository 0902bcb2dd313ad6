//! URL lists, shards, JUnit and GitHub's outputs.

use pelorus_testkit::{Model, Output, Pelorus, Reply, SampleApp, Site, tools};

fn urls(output: &Output) -> Vec<String> {
    output.json_lines().iter().map(|line| line["url"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_list_is_read_as_people_write_it_and_results_keep_its_order() {
    let site = Site::builder().delayed("/slow", 300, "<h1>Slow</h1>").page("/a", "<h1>A</h1>").start();
    let pelorus = Pelorus::new();
    let port = site.port();
    pelorus
        .write("list.txt", format!("\u{feff}# pages\r\n\r\n  127.0.0.1:{port}/slow  \r\n/a#top # why\r\"/a?x=1,2\""));
    let output = pelorus.run(&["navigate", "--urls", "list.txt", "--base-url", &site.url(""), "--json"]).exits(0);
    assert_eq!(urls(&output), [site.url("/slow"), site.url("/a#top"), site.url("/a?x=1,2")]);
}

#[test]
fn a_bad_or_empty_list_is_refused_before_anything_is_probed() {
    let site = Site::page("<h1>Here</h1>");
    let pelorus = Pelorus::new();
    pelorus.write("list.txt", format!("{}\n\n{0} {0}\n", site.url("/")));
    pelorus.run(&["navigate", "--urls", "list.txt"]).exits(2).says("list.txt, line 3");
    pelorus.command(&["navigate", "--urls", "-"]).stdin("# nothing\n").run().exits(2).says("no URL");
    assert!(site.requests().is_empty());
}

#[test]
fn shards_cover_each_url_once_and_share_one_session() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let all: Vec<_> = (1..=5).map(|number| app.url(&format!("/berths/{number}"))).collect();
    pelorus.write("list.txt", all.join("\n"));
    let shard = |share| {
        pelorus.run(&["navigate", "--urls", "list.txt", "--shard", share, "--session", "s.json", "--json"]).exits(0)
    };
    let mut probed = [urls(&shard("1/2")), urls(&shard("2/2"))].concat();
    probed.sort();
    assert_eq!(probed, all);
    assert_eq!(app.submissions(), 1);
    assert!(urls(&shard("7/9")).is_empty());
}

#[test]
fn every_shard_keeps_the_credentials_for_the_first_url_of_the_whole_list() {
    let (ours, theirs) = (SampleApp::start(), SampleApp::start());
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    pelorus.run(&["navigate", &ours.url("/dashboard"), &theirs.other_url("/dashboard"), "--shard", "2/2"]).exits(1);
    assert_eq!(theirs.submissions(), 0);
}

/// Each test case as `name|tag of its problem|message`, as a real XML parser reads it.
fn junit_cases(pelorus: &Pelorus) -> String {
    let read = "import xml.etree.ElementTree as xml
for case in xml.parse('out/junit.xml').iter('testcase'):
    print(case.get('name'), *(f'{part.tag}|{part.get(\"message\")}' for part in case if part.get('message')), sep='|')";
    pelorus.program(tools::python(), &["-c", read]).run().exits(0).stdout
}

#[test]
fn junit_tells_a_failed_page_from_a_fault_of_pelorus() {
    let site = Site::page("<h1>Here</h1>");
    let pelorus = Pelorus::new();
    let (good, bad) = (site.url("/"), site.url("/missing?a=1&b=2"));
    pelorus.run(&["navigate", &good, &bad, "--junit", "out/junit.xml"]).exits(1).says("1 of 2 succeeded");
    let cases = junit_cases(&pelorus);
    assert!(cases.starts_with(&format!("{good}\n{bad}|failure|")) && cases.contains("404"), "{cases}");
    pelorus.run(&["navigate", &good, "--junit", "out/junit.xml", "--browser", "/no/such/browser"]).exits(2);
    assert!(junit_cases(&pelorus).starts_with(&format!("{good}|error|")));
}

#[test]
fn a_reason_stays_text_in_xml_markdown_and_annotations() {
    let site = Site::page("<h1>Here</h1>");
    let model = Model::replies([Reply::stop("100% <b>]]>\u{1}|[x](y)\n::warning::forged")]);
    let pelorus = Pelorus::new().model(&model).env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md");
    pelorus.write("summary.md", "earlier\n");
    let output = pelorus.run(&["run", "Look <around>", "--url", &site.url("/"), "--junit", "out/junit.xml"]).exits(1);

    let printed = format!("{}{}", output.stdout, output.stderr);
    let commands: Vec<_> = printed.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert!(
        matches!(commands[..], [only] if only.starts_with("::error title=pelorus stopped::") && only.contains("100%25")),
        "{output}"
    );
    assert!(junit_cases(&pelorus).starts_with("Look <around>|failure|100% <b>]]>"));
    let summary = pelorus.read("summary.md");
    assert!(summary.starts_with("earlier\n### pelorus: 0 of 1 succeeded"), "{summary}");
    assert!(summary.contains(r"&lt;b&gt;\]\]&gt;") && summary.contains(r"\|\[x\](y) ::warning::forged"), "{summary}");
}

#[test]
fn failures_past_the_annotations_that_github_keeps_are_counted_and_the_suite_has_a_time() {
    let (site, pelorus) = (Site::page("<h1>Here</h1>"), Pelorus::new().env("GITHUB_ACTIONS", "true"));
    let gone = (1..=12).map(|number| site.url(&format!("/gone/{number}")));
    let output = pelorus.command(&["navigate", "--junit", "junit.xml"]).args(gone).run().exits(1);
    let errors: Vec<_> = output.stdout.lines().filter(|line| line.starts_with("::error")).collect();
    assert!(errors.len() == 10 && errors[9].contains("3 more URLs"), "{output}");
    let xml = pelorus.read("junit.xml");
    assert!(xml.lines().any(|line| line.contains("<testsuite ") && line.contains(" time=")), "{xml}");
}

#[test]
fn an_answer_gives_the_runner_no_command() {
    let site = Site::page("<h1>Here</h1>");
    let model = Model::replies([Reply::done("::add-mask::Here\n  ::error::forged ##[error]too")]);
    let pelorus = Pelorus::new().model(&model).env("GITHUB_ACTIONS", "true");
    let answer = pelorus.ok(&["run", "What is here?", "--url", &site.url("/")]);
    assert_eq!(answer, "\\u003a:add-mask::Here\n  \\u003a:error::forged ##\\u005berror]too\n");
}
