//! What the name of a variable, key, cookie, header or parameter says about its value.

const PASSWORD_PARTS: [&str; 3] = ["passw", "passphrase", "passcode"];
const PASSWORD_WORDS: [&str; 2] = ["pass", "pwd"];

/// Parts of a name, since `PHPSESSID` and `csrftoken` have no word breaks.
const TOKEN_PARTS: [&str; 10] =
    ["token", "sess", "secret", "jwt", "csrf", "xsrf", "apikey", "signature", "credential", "remember"];
/// Whole words, since each is also a part of harmless ones, such as `author` and `design`.
const TOKEN_WORDS: [&str; 8] = ["auth", "authorization", "oauth", "bearer", "sid", "sig", "otp", "samlresponse"];

/// Whether a value of this name is a password, as those of `DB_PASS` and `adminPassword` are.
pub fn is_password_name(name: &str) -> bool {
    let words = words(name);
    let ends_with_word = words.last().is_some_and(|last| PASSWORD_WORDS.contains(&last.as_str()));
    ends_with_word || words.iter().any(|word| PASSWORD_PARTS.iter().any(|part| word.contains(part)))
}

/// Whether a value of this name gives access to something, as those of `access_token` and `X-Api-Key` do.
pub fn is_token_name(name: &str) -> bool {
    let words = words(name);
    let joined = words.concat();
    TOKEN_PARTS.iter().any(|part| joined.contains(part))
        || words.iter().any(|word| TOKEN_WORDS.contains(&word.as_str()))
}

/// The words in lower case, split at whatever is no letter and at the humps of camel case.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len());
    let mut after_lower_case = false;
    for letter in name.chars() {
        if after_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_lower_case = letter.is_lowercase();
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_passwords() {
        for name in ["password", "DB_PASS", "DB_PASSWORD", "adminPwd", "Passwort", "wallet passphrase", "PASSWORD_2"] {
            assert!(is_password_name(name), "{name}");
        }
        for name in ["bypass", "passport", "pass_rate", "API_KEY", ""] {
            assert!(!is_password_name(name), "{name}");
        }
    }

    #[test]
    fn names_of_tokens() {
        for name in ["access_token", "PHPSESSID", "connect.sid", "X-Api-Key", "Authorization", "X-Amz-Signature"] {
            assert!(is_token_name(name), "{name}");
        }
        for name in ["author", "design", "sidebar", "lang", "page"] {
            assert!(!is_token_name(name), "{name}");
        }
    }
}
