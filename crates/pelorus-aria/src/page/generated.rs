//! Reads the computed value of the CSS property `content`.

use std::{iter::Peekable, str::Chars};

/// The text of `::before` or `::after`.
pub(super) struct Generated {
    /// What it shows.
    pub shown: String,
    /// What stands for that in a name: the part after a slash.
    pub alternative: Option<String>,
}

impl Generated {
    /// Takes the strings of `css`, and leaves out images and other functions.
    pub fn read(css: &str) -> Self {
        let mut content = Self { shown: String::new(), alternative: None };
        let mut chars = css.chars().peekable();
        let mut brackets = 0_usize;
        while let Some(c) = chars.next() {
            match c {
                '(' => brackets += 1,
                ')' => brackets = brackets.saturating_sub(1),
                '/' if brackets == 0 => content.alternative = Some(String::new()),
                '"' => {
                    let text = read_string(&mut chars);
                    if brackets == 0 {
                        content.alternative.as_mut().unwrap_or(&mut content.shown).push_str(&text);
                    }
                }
                _ => {}
            }
        }
        content
    }
}

fn read_string(chars: &mut Peekable<Chars<'_>>) -> String {
    let mut text = String::new();
    while let Some(c) = chars.next().filter(|c| *c != '"') {
        if c != '\\' {
            text.push(c);
            continue;
        }
        let digits: String = (0..6).map_while(|_| chars.next_if(char::is_ascii_hexdigit)).collect();
        if let Ok(code) = u32::from_str_radix(&digits, 16) {
            text.extend(char::from_u32(code));
            chars.next_if_eq(&' ');
        } else {
            text.extend(chars.next());
        }
    }
    text
}
