//! Tells whether a task is the one that a recipe was recorded for.

use pelorus_core::{placeholder, placeholder_names};

/// If `typed` is the `recorded` task, the passwords that it spells out where that has placeholders, each after its
/// placeholder. Replaying "add Ada" for "add Bob" would report work that was never done, so all else must be equal.
pub(super) fn passwords_if_same(recorded: &str, typed: &str) -> Option<Vec<(String, String)>> {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (recorded, typed) = (squeeze(recorded), squeeze(typed));
    if recorded == typed {
        return Some(Vec::new());
    }
    let passwords = placeholder_names(&recorded).filter(|name| pelorus_core::is_password_name(name));
    let passwords: Vec<String> = passwords.map(placeholder).collect();
    let mut pattern = regex::escape(&recorded);
    for password in &passwords {
        pattern = pattern.replacen(&regex::escape(password), "([^;]+?|\\S+)", 1);
    }
    let found = regex::Regex::new(&format!("^{pattern}$")).ok()?.captures(&typed)?;
    let values = found.iter().skip(1).flatten().map(|value| value.as_str().to_owned());
    let pairs: Vec<(String, String)> = passwords.into_iter().zip(values).collect();
    let agrees = |(name, value): &(String, String)| pairs.iter().all(|other| other.0 != *name || other.1 == *value);
    pairs.iter().all(agrees).then_some(pairs)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_password_may_differ() {
        let recorded = "set Name to Ada; set Password to {{password}}; click Go";
        let cases = [
            ("set Name to Ada;\n set Password to {{password}}; click Go", Some(None)),
            ("set Name to Ada; set Password to a.b;c; click Go", Some(Some("a.b;c"))),
            ("set Name to Bob; set Password to abc; click Go", None),
            ("set Name to Ada; set Password to abc; click Delete; click Go", None),
        ];
        for (typed, password) in cases {
            let found = super::passwords_if_same(recorded, typed);
            let found = found.as_ref().map(|found| found.first().map(|(_, value)| value.as_str()));
            assert_eq!(found, password, "{typed}");
        }
    }
}
