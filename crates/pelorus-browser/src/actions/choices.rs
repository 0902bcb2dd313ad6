//! Which option of a drop-down a caller's words mean.

use pelorus_aria::Ref;
use pelorus_core::PageError;

use crate::bridge::Choice;

/// How many options an error lists.
pub(super) const LISTED_OPTIONS: usize = 20;

/// The option with this label; failing that, with this value; failing that, with the label in any case.
pub(super) fn position_of_choice(choices: &[Choice], wanted: &str) -> Option<usize> {
    let same = |one: &str, other: &str| one.split_whitespace().eq(other.split_whitespace());
    let tests: [&dyn Fn(&Choice) -> bool; 3] =
        [&|choice| same(&choice.label, wanted), &|choice| choice.value == wanted, &|choice| {
            same(&choice.label.to_lowercase(), &wanted.to_lowercase())
        }];
    let best = |test: &dyn Fn(&Choice) -> bool| {
        choices.iter().enumerate().filter(|(_, choice)| test(choice)).min_by_key(|(_, choice)| choice.disabled)
    };
    tests.into_iter().find_map(best).map(|(index, _)| index)
}

/// The only option that has `wanted` as one of its texts, or that just adds to it: "Oslo, Norway" for "Oslo".
pub(super) fn position_by_part(options: &[impl AsRef<[String]>], wanted: &str) -> Option<usize> {
    let lower = wanted.to_lowercase();
    let sole = |test: &dyn Fn(&str) -> bool| {
        let mut found =
            options.iter().enumerate().filter(|(_, texts)| texts.as_ref().iter().any(|it| test(&it.to_lowercase())));
        found.next().filter(|_| found.next().is_none()).map(|(at, _)| at)
    };
    let qualifies = |text: &str| {
        let rest = text.strip_prefix(&lower).unwrap_or_default();
        let code = text.strip_suffix(&lower).unwrap_or_default();
        [", ", " (", " - ", " – ", " — ", " <"].iter().any(|joint| rest.starts_with(joint))
            || [" / ", " > ", " › "].iter().any(|joint| code.ends_with(joint))
            || (code.starts_with(char::is_numeric) && [" - ", " – ", " — "].iter().any(|joint| code.ends_with(joint)))
    };
    // One word may well be another option, which is absent, as "Small" is beside "Extra small".
    let is_phrase = lower.split([' ', '/']).count() > 1;
    let has_phrase = |text: &str| {
        is_phrase
            && text
                .split(" - ")
                .chain([text])
                .any(|part| part.strip_prefix(&lower).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')))
    };
    sole(&|text| text == lower).or_else(|| sole(&qualifies)).or_else(|| sole(&has_phrase))
}

/// The option of a native list that `wanted` means.
pub(super) fn find_choice(list: Ref, choices: &[Choice], wanted: &str) -> Result<usize, PageError> {
    let labels: Vec<_> = choices.iter().map(|choice| std::slice::from_ref(&choice.label)).collect();
    offered(list, choices, wanted, position_of_choice(choices, wanted).or_else(|| position_by_part(&labels, wanted)))
}

/// The option that was `found`, or an error if it is absent or disabled.
pub(super) fn offered(list: Ref, choices: &[Choice], wanted: &str, found: Option<usize>) -> Result<usize, PageError> {
    match found {
        Some(index) if !choices[index].disabled => Ok(index),
        Some(_) => {
            Err(PageError::Unsuitable(format!("the option {wanted:?} of {list} is disabled; choose one that is not")))
        }
        None => {
            let labels: Vec<&str> = choices.iter().take(LISTED_OPTIONS).map(|choice| choice.label.as_str()).collect();
            let more = if choices.len() > LISTED_OPTIONS { " and more" } else { "" };
            Err(PageError::Unsuitable(format!("{list} has no option {wanted:?}; it has {labels:?}{more}")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_of_a_label_means_an_option_only_if_it_leaves_no_doubt() {
        let labels = [
            "Oslo, Norway",
            "Paris, France",
            "Paris, Texas",
            "Trash can versioning",
            "Small boats",
            "New York",
            "New York City",
            "400 - Advertising",
            "TOW - Towing by the hour",
        ];
        let choices = labels.map(|label| Choice { label: label.to_owned(), value: String::new(), disabled: false });
        for (wanted, expected) in [
            ("Oslo", Some("Oslo, Norway")),
            ("Trash Can", Some("Trash can versioning")),
            ("new york", Some("New York")),
            ("Advertising", Some("400 - Advertising")),
            ("TOW - Towing", Some("TOW - Towing by the hour")),
            ("Paris", None),
            ("Small", None),
            ("can versioning", None),
        ] {
            let found = find_choice("e1".parse().unwrap(), &choices, wanted).ok();
            assert_eq!(found.map(|at| labels[at]), expected, "{wanted}");
        }
    }
}
