//! A recipe as a Playwright test.

use std::fmt::Write;

use pelorus_aria::Role;
use pelorus_core::{Action, DialogAnswer, Locator, MouseButton, PASSWORD, Scroll, USERNAME, names_code, placeholder};
use serde::Serialize;
use serde_json::json;
use url::{Position, Url};

use super::{
    format::{Recipe, RecipeError},
    place::Place,
    step::RecipeStep,
};

/// The functions that a test may call, each after its name. A test gets those that it uses.
const HELPERS: [(&str, &str); 3] = [
    (
        "near(",
        "/** The target in the smallest part of the page that also has all these texts. */
function near(root, texts, target) {
  const around = root.locator('*').filter({ has: target });
  const parts = texts.reduce((all, text) => all.filter({ hasText: text }), around);
  return parts.filter({ hasNot: parts }).locator(target);
}",
    ),
    (
        "narrowed(",
        "/** The target, or if there are several, the one under this heading or in the part of this name. */
async function narrowed(root, section, target) {
  await target.first().waitFor();
  if ((await target.count()) === 1) return target;
  const named = root.getByLabel(section, { exact: true }).locator(target);
  return (await named.count()) > 0 ? named : near(root, [section], target);
}",
    ),
    (
        "secret(",
        "function secret(variable) {
  if (!process.env[variable]) throw new Error(`set the environment variable ${variable}`);
  return process.env[variable];
}",
    ),
];

impl Recipe {
    /// The recipe as a test for `@playwright/test`, in JavaScript. It starts at `start`, or else where the recipe was
    /// recorded, and on the host of Playwright's `baseURL` if that is set.
    pub fn to_playwright(&self, start: Option<&Url>) -> Result<String, RecipeError> {
        let start = start.cloned().or_else(|| self.url.as_deref()?.parse().ok());
        let mut lines = vec![match start {
            Some(url) if url.origin().is_tuple() => {
                let (origin, path) = (url.origin().ascii_serialization(), &url[Position::BeforePath..]);
                format!("await page.goto(new URL({}, baseURL ?? {}).href);", literal(path), literal(origin))
            }
            Some(url) => format!("await page.goto({});", literal(url.as_str())),
            None => "await page.goto(baseURL);".to_owned(),
        }];
        let mut before_last = 0;
        for (index, step) in self.steps.iter().enumerate() {
            let refused = |cause| RecipeError::NotExportable { step: index + 1, cause };
            let action = step.bare_action().map_err(refused)?;
            let code = self.step_code(step, &action).map_err(refused)?;
            if matches!(action, Action::Dialog { .. }) {
                // Playwright dismisses a dialog that has no listener when it opens.
                lines.insert(before_last, code);
                continue;
            }
            before_last = lines.len();
            lines.extend(with_effect(step, code));
        }
        let checks = self.checks();
        for check in checks.expect_text.iter().map(|text| shows(text)) {
            if !lines[before_last..].contains(&check) {
                lines.push(check);
            }
        }
        lines.extend(checks.reject_text.iter().map(|text| format!("await expect({}).toHaveCount(0);", showing(text))));
        lines.extend(checks.expect_url.iter().map(|glob| has_url(glob, ".*")));

        let title = literal(self.task.as_deref().unwrap_or("log in"));
        let mut test = format!("test({title}, async ({{ page, baseURL }}) => {{\n  {}\n}});\n", lines.join("\n  "));
        for (call, helper) in HELPERS.into_iter().rev() {
            if test.contains(call) {
                let _ = writeln!(test, "\n{helper}");
            }
        }
        Ok(format!("import {{ expect, test }} from '@playwright/test';\n\n{test}"))
    }

    fn step_code(&self, step: &RecipeStep, action: &Action) -> Result<String, String> {
        let places: Vec<&Place> = step.places().collect();
        if step.is_ambiguous() {
            return Err("nothing tells its target from its look-alikes".to_owned());
        }
        let target = places.first().map(|place| locator(place)).unwrap_or_default();
        let has_role = places.first().is_some_and(|place| place.role != "generic");
        let call = match action {
            _ if !step.at.is_empty() => return pointer(action, &step.at),
            Action::Open { url } => format!("page.goto(new URL({}, page.url()).href)", literal(url)),
            Action::Back => "page.goBack()".to_owned(),
            Action::Forward => "page.goForward()".to_owned(),
            Action::Reload => "page.reload()".to_owned(),
            Action::Tab { number } => {
                return Ok(format!("page = page.context().pages()[{}];", number.saturating_sub(1)));
            }
            Action::Click { double, button, modifiers, .. } => {
                let button =
                    Some(button).filter(|it| **it != MouseButton::Left).map(|it| format!("button: {}", literal(it)));
                let keys: Vec<String> = modifiers.iter().map(|key| format!("{key:?}")).collect();
                let keys = (!keys.is_empty()).then(|| format!("modifiers: {}", literal(keys)));
                let options = button.into_iter().chain(keys).collect::<Vec<_>>().join(", ");
                let options = if options.is_empty() { options } else { format!("{{ {options} }}") };
                format!("{target}.{}({options})", if *double { "dblclick" } else { "click" })
            }
            Action::Hover { .. } => format!("{target}.hover()"),
            Action::Check { .. } | Action::Uncheck { .. } if has_role => format!("{target}.{}()", action.verb()),
            Action::Check { .. } | Action::Uncheck { .. } => format!("{target}.click()"),
            Action::Fill { text, .. } => format!("{target}.fill({})", self.typed(text)?),
            Action::Type { text, .. } => format!("{target}.pressSequentially({})", self.typed(text)?),
            Action::Select { options, .. } => return Ok(select(places.first().copied(), &target, options)),
            Action::Press { key } => format!("page.keyboard.press({})", literal(key)),
            Action::Upload { files, .. } => {
                let chosen = format!("page.waitForEvent('filechooser').then((it) => it.setFiles({}))", literal(files));
                format!("Promise.all([{chosen}, {target}.click()])")
            }
            Action::Drag { .. } => {
                format!("{target}.dragTo({})", places.get(1).map(|onto| locator(onto)).unwrap_or_default())
            }
            Action::Scroll { to: None, .. } => format!("{target}.scrollIntoViewIfNeeded()"),
            Action::Scroll { to: Some(to), .. } => format!("{target}.evaluate((box) => {})", scroll(*to)),
            Action::Dialog { answer, text } => {
                let text = text.as_ref().map(literal).unwrap_or_default();
                let call =
                    if *answer == DialogAnswer::Accept { format!("accept({text})") } else { "dismiss()".to_owned() };
                return Ok(format!("page.once('dialog', (dialog) => dialog.{call});"));
            }
            Action::Wait { text } => return Ok(shows(text)),
        };
        Ok(if step.optional {
            format!("if (await {target}.isVisible()) await {call};")
        } else {
            format!("await {call};")
        })
    }

    /// An expression for a text, with its secrets taken from the environment.
    fn typed(&self, text: &str) -> Result<String, String> {
        if names_code(text) {
            return Err("it types a one-time code, which Playwright can't compute".to_owned());
        }
        let mut expression = literal(text);
        for name in &self.secrets {
            let is_credential = [USERNAME, PASSWORD].contains(&name.as_str());
            let variable = if is_credential { format!("PELORUS_{}", name.to_uppercase()) } else { name.clone() };
            expression = expression.replace(&placeholder(name), &format!("\" + secret({}) + \"", literal(variable)));
        }
        let expression = expression.strip_prefix("\"\" + ").unwrap_or(&expression);
        Ok(expression.strip_suffix(" + \"\"").unwrap_or(expression).to_owned())
    }
}

/// The step's code, with what waits for the tab or the address that it leads to.
fn with_effect(step: &RecipeStep, code: String) -> Vec<String> {
    let mut lines = match code.strip_prefix("await ").and_then(|call| call.strip_suffix(';')) {
        Some(call) if step.expect.opens_tab => {
            vec![format!("[page] = await Promise.all([page.context().waitForEvent('page'), {call}]);")]
        }
        _ => vec![code],
    };
    lines.extend(step.expect.url.iter().map(|path| has_url(path, "[^/]+")));
    lines
}

fn locator(place: &Place) -> String {
    let root = format!("page{}", ".frameLocator('iframe')".repeat(place.markup.iframes));
    let (role, name) = (literal(&place.role), literal(&place.name));
    let mut texts: Vec<&String> = place.row.iter().collect();
    let mut target = match &place.markup.css {
        Some(css) => format!("{root}.locator({})", literal(css)),
        None if place.role == "generic" => {
            format!("{root}.getByText({name}, {{ exact: true }}).filter({{ visible: true }})")
        }
        None if place.markup.unnamed => {
            // An icon's name is a guess from its class, which the page does not show.
            texts.extend((!["button", "link"].contains(&place.role.as_str())).then_some(&place.name));
            format!("{root}.getByRole({role}, {{ name: /^$/ }}).or({root}.getByPlaceholder({name}, {{ exact: true }}))")
        }
        None if Role::Root == place.role.as_str() => return format!("{root}.locator(':root')"),
        None => format!("{root}.getByRole({role}, {{ name: {name}, exact: true }})"),
    };
    texts.retain(|text| !text.is_empty());
    if !texts.is_empty() {
        let texts: Vec<&str> = texts.iter().map(|text| text.trim_end_matches('…')).collect();
        target = format!("near({root}, {}, {target})", literal(texts));
    }
    place
        .under
        .iter()
        .fold(target, |target, section| format!("(await narrowed({root}, {}, {target}))", literal(section)))
}

fn select(place: Option<&Place>, target: &str, options: &[String]) -> String {
    if place.is_some_and(|place| ["combobox", "listbox"].contains(&place.role.as_str()) && !place.markup.drawn) {
        return format!("await {target}.selectOption({});", literal(options));
    }
    let choose = |option: &String| {
        let option = format!("page.getByText({}, {{ exact: true }})", literal(option));
        format!("\n  await {option}.filter({{ visible: true }}).last().click();")
    };
    format!("await {target}.click();{}", options.iter().map(choose).collect::<String>())
}

/// The code for an action at points of the viewport.
fn pointer(action: &Action, at: &[Locator]) -> Result<String, String> {
    let mouse = |method: &str, at: &Locator| match at {
        Locator::Point(point) => format!("await page.mouse.{method}({}, {});", point.x, point.y),
        _ => String::new(),
    };
    let mut lines: Vec<String> = at.iter().map(|at| mouse("move", at)).collect();
    match (action, at) {
        (Action::Click { double, button: MouseButton::Left, modifiers, .. }, [at]) if modifiers.is_empty() => {
            lines = vec![mouse(if *double { "dblclick" } else { "click" }, at)];
        }
        (Action::Drag { .. }, [_, ..]) => {
            lines.insert(1, "await page.mouse.down();".to_owned());
            lines.push("await page.mouse.up();".to_owned());
        }
        (Action::Hover { .. }, _) => {}
        _ => return Err("at a point, only a plain click, a hover and a drag are exported".to_owned()),
    }
    Ok(lines.join("\n  "))
}

fn scroll(to: Scroll) -> String {
    match to {
        Scroll::Up => "box.scrollBy(0, -box.clientHeight)".to_owned(),
        Scroll::Down => "box.scrollBy(0, box.clientHeight)".to_owned(),
        Scroll::Left => "box.scrollBy(-box.clientWidth, 0)".to_owned(),
        Scroll::Right => "box.scrollBy(box.clientWidth, 0)".to_owned(),
        Scroll::Percent(part) => format!("box.scrollTo(0, ((box.scrollHeight - box.clientHeight) * {part}) / 100)"),
    }
}

fn shows(text: &str) -> String {
    format!("await expect({}.first()).toBeVisible();", showing(text))
}

/// The visible elements that have the text as whole words, so that "Ordered 3" does not pass for "Ordered 30".
fn showing(text: &str) -> String {
    let edge = |letter: Option<char>| if letter.is_some_and(|it| it.is_ascii_alphanumeric()) { r"\b" } else { "" };
    let (text, words) = (text.trim(), text.split_whitespace().map(escaped).collect::<Vec<_>>().join(r"\s*"));
    let (start, end) = (edge(text.chars().next()), edge(text.chars().next_back()));
    // Styles may show in capitals what was not written so.
    let flags = if text.contains(char::is_lowercase) { "" } else { "i" };
    format!("page.getByText(/{start}{words}{end}/{flags}).filter({{ visible: true }})")
}

/// A check of the address against a glob, whose stars stand for `wildcard`.
fn has_url(glob: &str, wildcard: &str) -> String {
    let parts: Vec<String> = glob.trim().trim_end_matches('/').replace("**", "*").split('*').map(escaped).collect();
    let start = if glob.starts_with('/') { r"^\w+:\/\/[^/]*" } else { "" };
    format!(r"await expect(page).toHaveURL(/{start}{}\/?([?#]|$)/);", parts.join(wildcard))
}

/// The text as a part of a regular expression's literal.
fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        _ if r"\^$.*+?()[]{}|/".contains(letter) => format!(r"\{letter}"),
        _ if letter.is_control() || (letter.is_whitespace() && letter != ' ') => {
            format!(r"\u{:04x}", u32::from(letter))
        }
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

/// JSON is JavaScript, so no text can leave its quotes.
fn literal(value: impl Serialize) -> String {
    json!(value).to_string()
}
