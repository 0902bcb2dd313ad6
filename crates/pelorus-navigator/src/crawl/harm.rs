//! Tells from a link's markup and address whether opening it could log out, download or change something.
//!
//! A link that is skipped wrongly costs one unchecked page, and one that is followed wrongly may cost data. So doubt
//! counts against a link.

use pelorus_core::{Link, SkipReason, is_token_name};

use super::address::{Address, is_id};
use crate::assess::{names_logout, split_words};

/// Words that name an action wherever they stand in an address.
const ACTIONS: &str = "delete del destroy remove erase purge wipe drop truncate flush clear reset revoke regenerate \
    rotate disable enable activate deactivate toggle approve reject decline cancel restore undelete undo revert \
    rollback restart reboot shutdown kill terminate suspend trigger publish unpublish subscribe unsubscribe follow \
    unfollow upvote downvote unstar unwatch unlock unblock ban unban impersonate masquerade unlink disconnect \
    uninstall duplicate resend retry refund dismiss mark markread markallread addtocart setlang setlanguage set switch \
    löschen loeschen entfernen verwijderen supprimer eliminar borrar excluir elimina usuń удалить 削除 删除 삭제";

/// Words that also name pages, such as `/archive`. They are actions when they are done to one record.
const ACTIONS_ON_A_RECORD: &str = "archive unarchive trash close reopen complete done finish start stop pause resume \
    run rerun execute sync refresh send pay accept confirm verify lock block like vote star watch pin favorite \
    favourite bookmark join leave clone copy move up down assign claim install deploy ship read unread hide";

/// Words that are actions when a record follows them, as in `/cart/add/7`. After one, they mostly name a form.
const ACTIONS_BEFORE_A_RECORD: &str = "add buy vote like accept confirm complete close start stop send pay";

/// Parameters that say what to do. What they name is an action unless it only shows something.
const VERB_PARAMETERS: &str = "action act do op cmd command task method";
const SHOWING: &str = "view show list index display browse search details detail info history edit new add create form";

/// Parameters that sites keep as the user's choice.
const PREFERENCES: &str = "lang locale language setlang theme currency timezone skin style layout density whitespace";
const FORGERY_TOKENS: &str = "csrf xsrf nonce wpnonce sesskey token signature sig";

const DOWNLOADS: &str = "download export attachment raw dump";
const FILE_ENDINGS: &str = "7z apk atom avi bin bz2 bundle csv deb diff dmg doc docx eml epub exe gif gz ico ics iso jar \
    jpeg jpg json keys gpg log mov mp3 mp4 msi odp ods odt ogg patch pdf pem png ppt pptx rar rpm rss rtf sql svg tar \
    tgz tsv txt vcf wav webm webp whl xls xlsx xml xz yaml yml zip zst";

/// Why the link must not be opened, if it must not.
pub(super) fn harm_of(link: &Link, address: &Address) -> Option<SkipReason> {
    if logs_out(link, address) {
        Some(SkipReason::LogsOut)
    } else if markup_acts(link) || path_acts(address) || query_acts(address) || names_action(&link.text) {
        Some(SkipReason::Changes)
    } else {
        downloads(link, address).then_some(SkipReason::Download)
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The words of a name or a caption. A longer text is a title, such as `how-to-delete-an-account`, and has none.
fn words_of_name(text: &str) -> Vec<String> {
    let mut words = split_words(text);
    words.pop_if(|last| is_in("php html htm aspx jsp cgi action do", last));
    if words.len() > 4 { Vec::new() } else { words }
}

fn attribute<'a>(link: &'a Link, name: &str) -> Option<&'a str> {
    link.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
}

fn logs_out(link: &Link, address: &Address) -> bool {
    // A return address in a parameter may name any page.
    let parameters = address.query.iter().flat_map(|(name, value)| [name, value]).filter(|text| !text.contains('/'));
    let names = ["id", "class", "aria-label", "title"].into_iter().filter_map(|name| attribute(link, name));
    let texts = address.segments.iter().chain(parameters).chain([&link.text]).map(String::as_str).chain(names);
    texts.filter(|text| !words_of_name(text).is_empty()).any(names_logout)
}

/// Each attribute by the last word of its name, since every framework has its own prefix.
fn directives(link: &Link) -> impl Iterator<Item = (&str, &str)> {
    link.attributes.iter().map(|(name, value)| (name.rsplit(['-', ':']).next().unwrap_or_default(), value.trim()))
}

/// Rails, Turbo, htmx, Unpoly, Phoenix and their kin turn a link into a request that writes.
pub(super) fn sends_other_method(link: &Link) -> bool {
    directives(link).any(|(name, value)| {
        is_in("post put patch delete", name) || (name == "method" && !value.eq_ignore_ascii_case("get"))
    })
}

fn markup_acts(link: &Link) -> bool {
    sends_other_method(link)
        || directives(link).any(|(name, value)| match name {
            "confirm" | "csrf" => true,
            "remote" => value != "false",
            "onclick" => ["confirm(", "submit("].iter().any(|call| value.contains(call)),
            _ => false,
        })
}

fn names_action(text: &str) -> bool {
    let words = words_of_name(text);
    [words.first(), words.last()].into_iter().flatten().any(|word| is_in(ACTIONS, word))
        || is_in(ACTIONS, &words.concat())
}

fn path_acts(address: &Address) -> bool {
    let Address { segments, query, .. } = address;
    let starts_with = |list, segment: &str| words_of_name(segment).first().is_some_and(|word| is_in(list, word));
    let acts_on_record = |pair: &[String]| {
        (is_id(&pair[0]) && starts_with(ACTIONS_ON_A_RECORD, &pair[1]))
            || (starts_with(ACTIONS_BEFORE_A_RECORD, &pair[0]) && is_id(&pair[1]))
    };
    let query_names_record = query.iter().any(|(name, _)| split_words(name).last().is_some_and(|word| word == "id"));
    let acts_on_query =
        |last: &String| starts_with(ACTIONS_ON_A_RECORD, last) || starts_with(ACTIONS_BEFORE_A_RECORD, last);
    segments.iter().any(|segment| !is_id(segment) && names_action(segment))
        || segments.windows(2).any(acts_on_record)
        || (query_names_record && segments.last().is_some_and(acts_on_query))
}

fn query_acts(address: &Address) -> bool {
    address.query.iter().any(|(name, value)| {
        let words = split_words(name);
        let is_named = |list| words.last().is_some_and(|word| is_in(list, word));
        let only_shows = || split_words(value).iter().any(|word| is_in(SHOWING, word)) && !names_action(value);
        // The token of a next page authorises nothing.
        let is_token = (is_named(FORGERY_TOKENS) || is_token_name(name) || name.contains("csrf"))
            && !words.iter().any(|word| is_in("page next continuation", word));
        is_token
            || names_action(name)
            || (words.len() == 1 && (is_named(PREFERENCES) || (is_named(VERB_PARAMETERS) && !only_shows())))
    })
}

fn downloads(link: &Link, address: &Address) -> bool {
    let is_file_type = |ending: &str| is_in(FILE_ENDINGS, &ending.to_ascii_lowercase());
    let ending = address.segments.last().and_then(|name| name.rsplit_once('.')).map(|(_, ending)| ending);
    let says_so = |text: &String| words_of_name(text).iter().any(|word| is_in(DOWNLOADS, word));
    let asks_for_file =
        |(name, value): &(String, String)| says_so(name) || (is_in("format type output", name) && is_file_type(value));
    attribute(link, "download").is_some()
        || ending.is_some_and(is_file_type)
        || address.segments.iter().any(says_so)
        || address.query.iter().any(asks_for_file)
}
