//! The English that the picker knows. The names on a page may be in any language.

use pelorus_aria::Role;

use crate::page::words;

/// A text of more words than this is prose, which has any word by chance.
pub(super) const LONGEST_LABEL: usize = 8;

/// What an instruction does with its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    /// The instruction has no verb of its own, and just says what a control says: "log out".
    Named,
    Click,
    /// Click something that leads on or unfolds, which a checkbox does not.
    Open,
    /// "Go back" is the button "Back", and not "Back to top".
    Go,
    /// Follow a link or show a tab, said loosely: "view the terms".
    View,
    DoubleClick,
    RightClick,
    MiddleClick,
    Expand,
    Collapse,
    Sort,
    Hover,
    Check,
    Uncheck,
    /// Select an option, tick a box or click, as suits the target.
    Choose,
    /// As `Choose`, for what can only be a value: an option or a radio button.
    Opt,
    /// Choose from a drop-down that the page draws itself, whose options show only once it is open.
    DropDown,
    Fill,
    /// Fill or select, as suits the field: "set Size to Large".
    Set,
    Clear,
}

/// A phrase comes before any that it starts with.
pub(super) const VERBS: &[(Verb, &[&str])] = &[
    (Verb::DoubleClick, &["double click on", "double click", "double-click on", "double-click"]),
    (Verb::RightClick, &["right click on", "right click", "right-click on", "right-click"]),
    (Verb::MiddleClick, &["middle click on", "middle click", "middle-click on", "middle-click"]),
    (Verb::Hover, &["hover over", "hover on", "hover", "mouse over", "mouseover", "point at", "point to"]),
    (Verb::Hover, &["move the mouse over", "move the mouse to", "move the pointer over", "move the cursor over"]),
    (Verb::Check, &["check off", "check", "tick off", "tick", "mark", "enable", "turn on", "switch on", "toggle on"]),
    (Verb::Uncheck, &["uncheck", "untick", "disable", "turn off", "switch off", "toggle off", "deselect", "unselect"]),
    (Verb::Click, &["click on", "click", "press on", "press", "tap on", "tap", "hit", "push", "toggle", "activate"]),
    (Verb::Open, &["open up", "open", "follow", "visit", "go to", "navigate to", "switch to", "jump to", "take me to"]),
    (Verb::Go, &["go"]),
    (Verb::View, &["view", "show me", "show", "see", "read", "look at"]),
    (Verb::Expand, &["expand"]),
    (Verb::Collapse, &["collapse"]),
    (Verb::Sort, &["sort by", "sort on", "sort the table by"]),
    (Verb::Choose, &["choose", "select", "pick"]),
    (Verb::Fill, &["fill in", "fill out", "fill", "type", "enter", "write", "put", "input", "paste", "use"]),
    (Verb::Set, &["set", "change", "update", "replace", "switch"]),
    (Verb::Clear, &["clear", "empty"]),
];

/// Openings that add nothing.
pub(super) const LEAD_INS: &[&str] = &[
    "please",
    "now",
    "then",
    "and",
    "finally",
    "just",
    "when",
    "given",
    "let's",
    "can you",
    "could you",
    "i want to",
    "i would like to",
    "i'd like to",
    "i",
];

/// A value that starts with one of these describes what to enter: "a valid address", "my name".
pub(super) const DESCRIPTIONS: &[&str] = &[
    "a",
    "an",
    "the",
    "my",
    "your",
    "our",
    "his",
    "her",
    "their",
    "its",
    "it",
    "this",
    "that",
    "some",
    "any",
    "something",
    "anything",
    "whatever",
    "nothing",
    "random",
    "today",
    "today's",
    "tomorrow",
    "tomorrow's",
    "yesterday",
    "next",
    "last",
    "valid",
    "invalid",
    "blank",
    "empty",
    "same",
    "not",
];

/// A control whose name has one of these is picked only if the instruction has it too: "Groups" is
/// not "Remove all groups", and "save" is not "Don't save".
pub(super) const WEIGHTY: &[&str] = &[
    "delete",
    "remove",
    "discard",
    "erase",
    "destroy",
    "clear",
    "reset",
    "cancel",
    "revoke",
    "deactivate",
    "disable",
    "reject",
    "decline",
    "block",
    "unsubscribe",
    "pay",
    "buy",
    "purchase",
    "logout",
    "dont",
    "not",
    "no",
    "never",
    "without",
    "out",
    "off",
    "forgot",
];

/// Whether the word says what a control does, and so hardly where it is.
pub(super) fn is_command(word: &str) -> bool {
    const OTHERS: [&str; 13] = [
        "new", "add", "create", "edit", "change", "save", "update", "export", "import", "send", "submit", "confirm",
        "approve",
    ];
    WEIGHTY.contains(&word) || OTHERS.contains(&word)
}

/// What the arrow of a tree item is called, in its name or its markup.
pub(super) const UNFOLDING: &[&str] =
    &["expand", "expander", "collapse", "toggle", "toggler", "switcher", "caret", "chevron", "arrow", "twisty"];

/// What a field holds, which its label often leaves out.
pub(super) const VALUE_NOUNS: &[&str] = &["date", "value", "text", "number", "name", "address", "amount", "code"];

/// Each group means one thing on any site.
const SYNONYMS: &[&[&str]] = &[
    &["delete", "remove"],
    &["zip", "postcode"],
    &["phone", "telephone"],
    &["cart", "basket"],
    &["quantity", "qty"],
    &["close", "dismiss"],
    &["color", "colour"],
    &["favorite", "favourite"],
    &["previous", "prev"],
    &["information", "info"],
    &["documentation", "docs"],
    &["signup", "register"],
    &["add", "create", "new"],
    &["folder", "directory"],
    &["notifications", "alerts"],
    &["accept", "agree"],
    &["min", "minimum"],
    &["max", "maximum"],
];

pub(super) fn are_synonyms(one: &str, other: &str) -> bool {
    SYNONYMS.iter().any(|group| group.contains(&one) && group.contains(&other))
}

/// The words of `text`, with the many spellings of signing in and out made one.
pub(super) fn words_of(text: &str) -> Vec<String> {
    join_particles(words::split(text), |word| word)
}

/// As [`words_of`], for items that hold a word.
pub(super) fn join_particles<T>(items: Vec<T>, word: impl Fn(&mut T) -> &mut String) -> Vec<T> {
    let mut joined: Vec<T> = Vec::with_capacity(items.len());
    for mut item in items {
        let next = word(&mut item);
        if let Some(same) = one_word("", next) {
            same.clone_into(next);
        }
        match joined.last_mut().map(&word).and_then(|last| Some((one_word(last, next)?, last))) {
            Some((both, last)) => both.clone_into(last),
            None => joined.push(item),
        }
    }
    joined
}

fn one_word(first: &str, second: &str) -> Option<&'static str> {
    match (first, second) {
        ("sign" | "log", "in" | "on") | ("", "signin" | "logon") => Some("login"),
        ("sign" | "log", "out" | "off") | ("", "signout" | "logoff") => Some("logout"),
        ("sign", "me") => Some("sign"),
        ("log", "me") => Some("log"),
        ("the", "one") => Some("the"),
        ("text", "box") => Some("textbox"),
        ("top", "bar") => Some("header"),
        ("sign", "up") => Some("signup"),
        ("check", "in") => Some("checkin"),
        ("check", "out") => Some("checkout"),
        ("drop", "down") => Some("dropdown"),
        _ => None,
    }
}

/// The part that a word plays when it is not in the target's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// It must be in the target's name or surroundings.
    Content,
    /// It negates, joins or quantifies, so nothing but the name can explain it.
    Logic,
    Filler,
    /// It says what sort of control is meant.
    Kind(&'static [Role]),
    /// It names a landmark that the target must be in, if the page marks one.
    Landmark(&'static [Role]),
    /// It names a part of a page loosely, which these roles confirm.
    Part(&'static [Role]),
    /// It says what a row is, when other words say which: "the comment by Ada".
    Thing,
    /// Counted from 1; 0 is the last.
    Ordinal(usize),
}

pub(super) const PRESSABLE: &[Role] = &[Role::Button, Role::Link, Role::Tab, Role::MenuItem, Role::Generic, Role::Img];

pub(super) fn class_of(word: &str) -> Class {
    const ORDINALS: [&str; 11] =
        ["last", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    let numbered = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok());
    if let Some(number) = ORDINALS.iter().position(|ordinal| *ordinal == word).or(numbered.filter(|number| *number > 0))
    {
        return Class::Ordinal(number);
    }
    match word {
        "and" | "or" | "then" | "but" | "not" | "no" | "dont" | "never" | "without" | "except" | "unless" | "if"
        | "all" | "every" | "each" | "both" | "any" | "other" | "twice" | "before" | "after" | "above" | "below" => {
            Class::Logic
        }
        "button" => Class::Kind(&[Role::Button, Role::Radio, Role::Switch]),
        "link" => Class::Kind(&[Role::Link]),
        "tab" => Class::Kind(&[Role::Tab]),
        "checkbox" | "tickbox" => Class::Kind(&[Role::Checkbox, Role::Switch, Role::MenuItemCheckbox]),
        "switch" | "toggle" => Class::Kind(&[Role::Switch, Role::Checkbox, Role::Button]),
        "radio" => Class::Kind(&[Role::Radio, Role::MenuItemRadio]),
        "box" => Class::Kind(&[
            Role::Textbox,
            Role::Searchbox,
            Role::Combobox,
            Role::SpinButton,
            Role::Checkbox,
            Role::Listbox,
        ]),
        "field" | "input" | "textbox" | "textarea" => {
            Class::Kind(&[Role::Textbox, Role::Searchbox, Role::Combobox, Role::SpinButton])
        }
        "slider" => Class::Kind(&[Role::Slider]),
        "dropdown" | "combobox" => Class::Kind(&[Role::Combobox, Role::Listbox, Role::Button]),
        "footer" => Class::Landmark(&[Role::ContentInfo]),
        "header" => Class::Landmark(&[Role::Banner, Role::ColumnHeader]),
        "sidebar" | "complementary" => Class::Landmark(&[Role::Complementary, Role::Navigation]),
        "nav" | "navbar" | "navigation" => Class::Landmark(&[Role::Navigation, Role::MenuBar]),
        "dialog" | "modal" | "popup" => Class::Landmark(&[Role::Dialog, Role::AlertDialog]),
        "main" => Class::Landmark(&[Role::Main]),
        "toolbar" => Class::Landmark(&[Role::Toolbar]),
        "menu" => Class::Part(&[Role::Menu, Role::MenuBar, Role::Navigation, Role::Combobox]),
        "table" | "grid" | "row" => Class::Part(&[Role::Table, Role::Grid, Role::Row]),
        "form" => Class::Part(&[Role::Form]),
        "column" => Class::Part(&[Role::ColumnHeader]),
        "page" | "section" | "panel" | "area" | "card" | "group" | "list" | "bar" | "option" | "item" | "entry"
        | "icon" | "article" | "heading" | "selector" | "picker" => Class::Part(&[]),
        "comment" | "post" | "story" | "product" | "record" | "task" | "todo" | "file" | "user" | "message"
        | "issue" | "ticket" | "plan" | "project" | "question" | "member" | "customer" | "email" | "conversation"
        | "thread" | "notification" | "reminder" | "invoice" | "document" | "filter" => Class::Thing,
        "about" | "another" | "it" | "something" | "instead" => Class::Filler,
        _ if words::is_filler(word) => Class::Filler,
        _ => Class::Content,
    }
}
