//! Downloads. The browser saves each under its id; a finished one gets the name that the site gave it.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use chromiumoxide::cdp::browser_protocol::browser::CancelDownloadParams;
use pelorus_core::Notice;
use serde::Deserialize;

use crate::{
    cdp::{Incoming, Session},
    context::protocol_id,
    state::State,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Beginning {
    frame_id: Arc<str>,
    guid: String,
    suggested_filename: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    guid: String,
    state: String,
    received_bytes: f64,
    /// 0 if the server does not say.
    total_bytes: f64,
}

pub(super) fn apply(state: &mut State, event: &Incoming) -> Option<()> {
    if event.method == "Browser.downloadWillBegin" {
        begin(state, event.parse()?)
    } else {
        advance(state, &event.parse()?, &event.session)
    }
}

fn begin(state: &mut State, Beginning { frame_id, guid, suggested_filename }: Beginning) -> Option<()> {
    let tab = state.tabs.iter().find(|tab| tab.frames.contains_key(&frame_id))?;
    let context = state.contexts.get_mut(&tab.context)?;
    let is_users = context.is_users;
    if !is_users {
        context.downloads.admit(&guid, 0);
    }
    // A tab that opened only to download closes at once, so its opener is the one to tell.
    let id = match &tab.opener {
        Some(opener) if tab.location.status.is_none() => Arc::clone(opener),
        _ => Arc::clone(&tab.id),
    };
    let tab = state.tab(&id)?;
    if is_users {
        let cause = "your own browser is in charge of it; look in its downloads".to_owned();
        tab.add_notice(Notice::NotDownloaded { name: suggested_filename, cause });
    } else {
        tab.downloads.insert(guid.clone(), suggested_filename);
    }
    (tab.step.download, tab.step.due) = (Some(guid), None);
    Some(())
}

fn advance(state: &mut State, progress: &Progress, browser: &Session) -> Option<()> {
    let id = progress.guid.as_str();
    let (context_id, context) = state.contexts.iter_mut().find(|(_, context)| context.downloads.has(id))?;
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "it is a count, and the cast saturates"
    )]
    let fits = context.downloads.admit(id, progress.received_bytes.max(progress.total_bytes) as u64);
    let is_under_way = progress.state == "inProgress";
    if is_under_way && fits {
        return Some(());
    }
    let tab = state.tabs.iter_mut().find(|tab| tab.downloads.contains_key(id));
    let name = tab.as_ref().and_then(|tab| tab.downloads.get(id)).map_or(id, String::as_str).to_owned();
    let saved = match &context.options.downloads {
        None => Err("downloads are off here".to_owned()),
        Some(_) if !fits => {
            Err(format!("the download limit is {} MB in all", context.options.download_limit / 1_000_000))
        }
        Some(_) if progress.state != "completed" => Err("it was cut short".to_owned()),
        Some(folder) => give_name(folder, id, &name).map_err(|error| error.to_string()),
    };
    if is_under_way {
        // It stays on the books until the browser tells of its end, since it may yet complete.
        browser.post(CancelDownloadParams { guid: id.to_owned(), browser_context_id: protocol_id(context_id) });
    } else if saved.is_ok() {
        context.downloads.keep(id);
    } else {
        context.downloads.discard(id);
    }
    let tab = tab?;
    tab.downloads.remove(id);
    tab.add_notice(match saved {
        Ok(path) => Notice::Downloaded { path: path.display().to_string() },
        Err(cause) => Notice::NotDownloaded { name, cause },
    });
    Some(())
}

/// Renames the file, with a number in front if the name is taken.
fn give_name(folder: &Path, id: &str, name: &str) -> io::Result<PathBuf> {
    let name = Path::new(name).file_name().map_or(id.into(), |name| name.to_string_lossy());
    let mut path = folder.join(&*name);
    for number in 2.. {
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path = folder.join(format!("{number}-{name}"));
            }
            reserved => {
                reserved?;
                break;
            }
        }
    }
    fs::rename(folder.join(id), &path).map(|()| path)
}
