//! What a page displays and links to, beyond what its accessibility tree tells.

use serde::Deserialize;

use crate::PageText;

/// The facts that tell a page with little text from one that has failed to draw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own about the page")]
pub struct Surface {
    /// Whether the document is a file that the browser shows, such as an image, a PDF or JSON, and not HTML.
    pub is_file: bool,
    /// The most telling picture that it shows.
    pub media: Media,
    /// Whether it shows an endless animation, or something that its markup calls a loader.
    pub has_spinner: bool,
    /// Whether the element that an application draws into is empty, or holds only the server's placeholder.
    pub has_vacant_root: bool,
    /// Whether it has an empty element that a router could draw a view into.
    pub has_empty_slot: bool,
    /// The addresses of the script elements that did not load, or that the browser refused to run.
    pub failed_scripts: Vec<String>,
    /// The text of a development server's error overlay, or of a framework's crash page.
    pub error_overlay: Option<String>,
}

/// Pictures, from the least to the most telling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Media {
    /// There is none.
    #[default]
    None,
    /// An image that could be a logo, or an iframe that could be a badge.
    Small,
    /// An image or an iframe that fills a good part of the viewport.
    Large,
    /// A canvas, a video or a player.
    Live,
}

impl PageText for Surface {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        self.error_overlay.edit_text(edit);
        self.failed_scripts.edit_text(edit);
    }
}

/// A link in a page, whether or not it is visible.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Link {
    /// Its absolute address.
    pub url: String,
    /// Its text, or else its label or title.
    pub text: String,
    /// Whether it is part of the site's navigation, as against a page's content.
    pub is_navigation: bool,
    /// Whether its page shows that its fragment names another page, and not a place in this one.
    pub is_hash_route: bool,
    /// Its attributes but `href` and `style`, by name.
    pub attributes: Vec<(String, String)>,
}
