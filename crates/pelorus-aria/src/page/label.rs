//! Guesses a description for an element that has no name.

use super::{affordance::Affordance, dom::Dom, facts::Flag, words};
use crate::{InputKind, Role, node::BESIDE};

/// How many items away a label may be. With `LEVELS`, this keeps the cost of a guess constant.
const REACH: usize = 40;
/// How many ancestors up a label may be.
const LEVELS: usize = 5;
/// A title with its badge and its note has at most this many items.
const SMALL_BLOCK: usize = 10;
/// Longer text is prose, and no label.
const LONGEST: usize = 120;
/// What icon libraries start their classes with.
const ICON_PREFIXES: [&str; 9] =
    ["ui-icon-", "glyphicon-", "icon-", "fa-", "bi-", "mdi-", "lucide-", "octicon-", "ti-"];
/// Words in classes that say how an element is drawn or what sort it is, and not what it does.
const STYLE_WORDS: [&str; 18] = [
    "solid",
    "regular",
    "light",
    "brands",
    "only",
    "button",
    "btn",
    "icon",
    "svg",
    "small",
    "large",
    "flex",
    "inline",
    "rounded",
    "primary",
    "secondary",
    "default",
    "ghost",
];
/// A text of at least this many words may be a field's help.
const SHORTEST_HELP: usize = 4;

/// Some words of the page, and the item that holds them.
struct Text {
    at: usize,
    words: String,
}

pub(super) struct Labeller<'a> {
    pub dom: &'a Dom,
    pub roles: &'a [Role],
    pub affordances: &'a [Affordance],
}

/// The plain colour that an inline style gives. An empty control with one is a swatch, and goes by it.
fn background_color(style: &str) -> Option<String> {
    let mut declarations = style.split(';').filter_map(|declaration| declaration.split_once(':'));
    let value = declarations.rfind(|(name, _)| matches!(name.trim(), "background" | "background-color"))?.1.trim();
    let Some(channels) = value.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')) else {
        let is_name =
            value.chars().all(char::is_alphabetic) && !["", "none", "transparent", "inherit"].contains(&value);
        return is_name.then(|| value.to_owned());
    };
    let digits = channels.split(',').map(|channel| Some(format!("{:02x}", channel.trim().parse::<u8>().ok()?)));
    Some(format!("#{}", digits.collect::<Option<String>>()?))
}

impl Labeller<'_> {
    /// The heading that the element opens with, directly or inside plain wrappers.
    pub fn opening_heading(&self, at: usize) -> Option<String> {
        let is_wrapper = |below: usize| {
            matches!(self.roles[below], Role::Generic | Role::None | Role::Banner) || self.dom[below].tag() == "hgroup"
        };
        let is_content = |below: &usize| match self.roles[*below] {
            Role::Text => self.dom.is_words(*below),
            _ => !is_wrapper(*below) && self.dom.is_shown(*below),
        };
        let first = (at + 1..self.dom.end(at)).take(REACH).find(is_content)?;
        (self.roles[first] == Role::Heading)
            .then(|| words::shown_text(self.dom, first, REACH))
            .filter(|text| !text.is_empty())
    }

    /// For a field: its placeholder or the text beside it, which follows a box that is ticked and precedes others.
    pub fn for_field(&self, at: usize) -> Option<String> {
        let placeholder = ["placeholder", "data-placeholder"].iter().find_map(|name| self.dom[at].stated(name));
        let is_box = self.roles[at].is_checkable();
        let column = || if is_box { None } else { self.column_header(at) };
        // What follows a drop-down that has words of its own is more likely its value than its caption.
        let has_words =
            || self.roles[at] == Role::Combobox && self.dom[at].kind().is_none() && self.dom.end(at) > at + 1;
        let beside = || {
            let text = self.text_beside(at, is_box).filter(|text| text.at < at || !has_words())?;
            Some(if is_box { self.title_of_setting(&text, at).unwrap_or(text.words) } else { text.words })
        };
        placeholder.map(words::tidy).or_else(column).or_else(beside)
    }

    /// A switch that ends its row is for what the block before it starts with, and not for the badge or note that follows.
    fn title_of_setting(&self, nearest: &Text, at: usize) -> Option<String> {
        let dom = self.dom;
        let block = dom.ancestors(nearest.at).take(LEVELS).take_while(|above| !dom.contains(*above, at)).last()?;
        let is_plain = nearest.at < at
            && dom.end(block) - block <= SMALL_BLOCK
            && !(block..at).any(|other| self.roles[other].is_control());
        is_plain.then(|| self.nearest(block..nearest.at, at)).flatten().map(|title| title.words)
    }

    /// The header of the table's column, for a control that has no text before it in its cell.
    pub fn column_header(&self, at: usize) -> Option<String> {
        let (dom, roles) = (self.dom, self.roles);
        let cell = dom.ancestors(at).take(LEVELS).find(|above| roles[*above].is_cell())?;
        if at - cell > REACH || (cell..at).any(|before| dom.is_words(before)) {
            return None;
        }
        let row = dom.parent(cell)?;
        let table = dom.ancestors(row).take(2).find(|above| matches!(roles[*above], Role::Table | Role::Grid))?;
        let first_row = (table..row).take(REACH).find(|other| roles[*other] == Role::Row)?;
        let cells =
            |row: usize| dom.children(row).filter(|cell| roles[*cell].is_cell()).take(REACH).collect::<Vec<_>>();
        let (headers, own) = (cells(first_row), cells(row));
        // With another number of cells, some span columns.
        let header =
            headers.get(own.iter().position(|other| *other == cell)?).filter(|_| headers.len() == own.len())?;
        Some(words::shown_text(dom, *header, REACH))
            .filter(|text| roles[*header] == Role::ColumnHeader && !text.is_empty())
    }

    /// For a control that shows no text: what its icon is called, or else what its markup calls it and what it is beside.
    pub fn for_icon(&self, at: usize) -> Option<String> {
        let inside = || (at..self.dom.end(at)).take(REACH).map(|below| &self.dom[below]);
        let named = inside().find_map(|item| {
            let by_class = item.classes().find_map(|class| {
                let name = ICON_PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix));
                // In `el-icon` and `btn--icon`, what comes first is a library or a component.
                let stem = class.strip_suffix("-icon").filter(|stem| stem.len() > 2 && !stem.ends_with('-'));
                name.or(stem).filter(|name| is_telling(name))
            });
            item.stated("data-icon").or(by_class).or(item.stated("title"))
        });
        let item = &self.dom[at];
        if named.is_some() || self.roles[at] == Role::Link {
            return named.map(words::tidy);
        }
        if let Some(color) = item.attribute("style").filter(|_| self.dom.end(at) == at + 1).and_then(background_color) {
            return Some(color);
        }
        let classes: Vec<&str> = item.classes().filter(|class| is_telling(class)).take(2).collect();
        let own = item.stated("data-action").or(item.stated("id")).map_or_else(|| classes.join(" "), words::tidy);
        let own = Some(own).filter(|own| (1..50).contains(&own.len()));
        let is_track = self.roles[at] == Role::Generic && self.follows_a_checkbox(at);
        // The text says what the control is about. Alone, a title would read as what the control does.
        match (own, if is_track { None } else { self.text_beside(at, false) }) {
            (Some(own), Some(text)) => Some(format!("{own}{BESIDE}{}", text.words)),
            (None, Some(text)) if self.is_title(text.at) => Some(format!("icon{BESIDE}{}", text.words)),
            (own, text) => own.or(text.map(|text| text.words)),
        }
    }

    /// The track of a switch is beside that switch, and not beside the next field's label.
    fn follows_a_checkbox(&self, at: usize) -> bool {
        self.dom.parent(at).is_some_and(|parent| {
            self.dom
                .children(parent)
                .take(3)
                .any(|other| other < at && self.dom[other].kind() == Some(InputKind::Checkbox))
        })
    }

    /// The nearest text, with no other control in between. A closer common ancestor counts for more than the side.
    pub fn beside(&self, at: usize, after_first: bool) -> Option<String> {
        self.text_beside(at, after_first).map(|text| text.words)
    }

    fn text_beside(&self, at: usize, after_first: bool) -> Option<Text> {
        // Once a wrapper has opened with words of its own, what follows that wrapper is the next row.
        let mut has_left_row = false;
        // Nor do the words outside a row that can be clicked say anything of what is in it.
        let is_in_row = |above: &usize| {
            let is_row = |row: usize| {
                self.affordances[row].clickable && (row..self.dom.end(row)).take(REACH).any(|at| self.dom.is_words(at))
            };
            !self.dom.ancestors(at).take_while(|row| row > above).any(is_row)
        };
        // Nor does the page behind a dialog.
        let dialog = self.dom.ancestors(at).take(LEVELS).find(|above| self.roles[*above].is_dialog());
        let is_in_dialog = |above: &usize| dialog <= Some(*above);
        self.dom.ancestors(at).take(LEVELS).take_while(is_in_row).take_while(is_in_dialog).find_map(|above| {
            let before = || self.nearest((above + 1..at).rev(), at).map(|text| self.past_help(text, above, at));
            let after = || if has_left_row { None } else { self.nearest(self.dom.end(at)..self.dom.end(above), at) };
            let text = if after_first { after().or_else(before) } else { before().or_else(after) };
            has_left_row |= (above + 1..at).rev().take(REACH).any(|before| self.is_free_text(before));
            text
        })
    }

    fn is_free_text(&self, at: usize) -> bool {
        self.dom.is_words(at) && !self.dom.ancestors(at).take(LEVELS).any(|above| self.roles[above].is_control())
    }

    /// The caption above `text`, if that is a line of help between a control and its caption.
    fn past_help(&self, text: Text, wrapper: usize, at: usize) -> Text {
        let is_help = text.words.split(' ').count() >= SHORTEST_HELP
            && !text.words.ends_with([':', '?', '*'])
            && self.dom[text.at].tag() != "label";
        let caption = if is_help { self.nearest((wrapper + 1..text.at).rev(), at) } else { None };
        caption.filter(|it| it.words.len() < text.words.len() && !self.is_heading(it.at)).unwrap_or(text)
    }

    fn is_heading(&self, at: usize) -> bool {
        self.dom.ancestors(at).take(LEVELS).chain([at]).any(|above| self.roles[above] == Role::Heading)
    }

    /// Whether the item is a heading, or has the first words of a dialog.
    fn is_title(&self, at: usize) -> bool {
        let dialog = self.dom.ancestors(at).take(LEVELS).find(|above| self.roles[*above].is_dialog());
        let opens = |dialog: usize| at - dialog < REACH && !(dialog..at).any(|before| self.dom.is_words(before));
        self.is_heading(at) || dialog.is_some_and(opens)
    }

    /// The heading just before an element.
    pub fn heading_before(&self, at: usize) -> Option<String> {
        let text = (0..at).rev().take(REACH).find(|before| self.dom.is_words(*before))?;
        let heading = self.dom.ancestors(text).take(LEVELS).find(|above| self.roles[*above] == Role::Heading)?;
        Some(words::shown_text(self.dom, heading, REACH))
    }

    fn nearest(&self, side: impl Iterator<Item = usize>, at: usize) -> Option<Text> {
        let dom = self.dom;
        let is_rival = |other: usize| self.roles[other].is_control() && self.roles[other] != Role::Link;
        let is_wordy = |other: usize| dom.is_words(other) && dom[other].data.contains(char::is_alphanumeric);
        let found =
            side.take(REACH).find(|other| is_wordy(*other) || (is_rival(*other) && !dom.contains(*other, at)))?;
        let apart = || dom.ancestors(found).take_while(|above| !dom.contains(*above, at)).take(LEVELS);
        // A link may say what a box in its row is for, but hardly what to type.
        let is_foreign = |above: usize| self.roles[above] == Role::Link && self.roles[at].is_field();
        let is_taken = |above: usize| {
            is_foreign(above)
                || is_rival(above)
                || self.affordances[above].clickable
                || dom[above].extra().is_some_and(|extra| extra.labelling)
        };
        if !dom[found].is_text() || apart().any(is_taken) {
            return None;
        }
        let holder = apart().find(|above| dom[*above].is(Flag::Block)).or(apart().last()).unwrap_or(found);
        let holds_rival = (holder..dom.end(holder)).take(REACH).any(is_rival);
        let at = if holds_rival { found } else { holder };
        let words = words::shown_text(dom, at, REACH);
        (words.chars().count() <= LONGEST).then_some(Text { at, words })
    }
}

/// Whether a class, or a part of one, may say what an element does. `btn-close` does, and `btn-sm` and `px-2` don't.
fn is_telling(class: &str) -> bool {
    let is_word = |word: &str| word.len() > 2 && !STYLE_WORDS.contains(&word);
    matches!(class, "x" | "up")
        || !class.contains(|c: char| c.is_ascii_digit() || c == ':') && class.split(['-', '_']).any(is_word)
}
