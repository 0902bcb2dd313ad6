//! The roles of nodes, and what kind of thing each one is.

use strum::{Display, EnumString, IntoStaticStr};

/// A role of WAI-ARIA or its graphics module, or one of the few that snapshots add.
///
/// It equals its name, so `role == "button"` is the same test as `role == Role::Button`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "WAI-ARIA defines the roles")]
pub enum Role {
    /// The root of a page.
    #[strum(serialize = "WebArea")]
    Root,
    /// A run of page text.
    Text,
    /// A role that only a snapshot file has. [`Node::role_name`](crate::Node::role_name) gives its name.
    Unknown,
    Alert,
    AlertDialog,
    Application,
    Article,
    Banner,
    Blockquote,
    Button,
    Caption,
    Cell,
    Checkbox,
    Code,
    ColumnHeader,
    Combobox,
    Comment,
    Complementary,
    ContentInfo,
    Definition,
    Deletion,
    Dialog,
    Directory,
    Document,
    Emphasis,
    Feed,
    Figure,
    Form,
    #[default]
    Generic,
    #[strum(serialize = "graphics-document")]
    GraphicsDocument,
    #[strum(serialize = "graphics-object")]
    GraphicsObject,
    #[strum(serialize = "graphics-symbol")]
    GraphicsSymbol,
    Grid,
    GridCell,
    Group,
    Heading,
    Iframe,
    Img,
    Insertion,
    Link,
    List,
    Listbox,
    ListItem,
    Log,
    Main,
    Mark,
    Marquee,
    Math,
    Menu,
    MenuBar,
    MenuItem,
    MenuItemCheckbox,
    MenuItemRadio,
    Meter,
    Navigation,
    None,
    Note,
    Option,
    Paragraph,
    Presentation,
    ProgressBar,
    Radio,
    RadioGroup,
    Region,
    Row,
    RowGroup,
    RowHeader,
    Scrollbar,
    Search,
    Searchbox,
    Separator,
    Slider,
    SpinButton,
    Status,
    Strong,
    Subscript,
    Suggestion,
    Superscript,
    Switch,
    Tab,
    Table,
    TabList,
    TabPanel,
    Term,
    Textbox,
    Time,
    Timer,
    Toolbar,
    Tooltip,
    Tree,
    TreeGrid,
    TreeItem,
}

impl Role {
    /// The role that an element may have under this name.
    pub(crate) fn of_element(name: &str) -> Option<Self> {
        name.parse().ok().filter(|role| !matches!(role, Self::Text | Self::Unknown))
    }

    /// Its name, such as `menuitem`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether a person operates elements of this role.
    pub fn is_control(self) -> bool {
        self.is_checkable()
            || self.is_field()
            || matches!(
                self,
                Self::Button | Self::Link | Self::Listbox | Self::MenuItem | Self::Option | Self::Tab | Self::TreeItem
            )
    }

    /// Whether elements of this role are either ticked or not.
    pub fn is_checkable(self) -> bool {
        self.is_radio() || matches!(self, Self::Checkbox | Self::Switch | Self::MenuItemCheckbox)
    }

    /// Whether ticking one of these unticks the others of its group.
    pub fn is_radio(self) -> bool {
        matches!(self, Self::Radio | Self::MenuItemRadio)
    }

    /// Whether a person enters a value into elements of this role.
    pub fn is_field(self) -> bool {
        matches!(self, Self::Textbox | Self::Searchbox | Self::Combobox | Self::SpinButton | Self::Slider)
    }

    /// Whether it is any kind of menu item.
    pub fn is_menu_item(self) -> bool {
        matches!(self, Self::MenuItem | Self::MenuItemCheckbox | Self::MenuItemRadio)
    }

    /// Whether it is any kind of dialog.
    pub fn is_dialog(self) -> bool {
        matches!(self, Self::Dialog | Self::AlertDialog)
    }

    /// Whether it is any kind of cell, headers included.
    pub fn is_cell(self) -> bool {
        matches!(self, Self::Cell | Self::GridCell | Self::ColumnHeader | Self::RowHeader)
    }

    /// Whether it is a landmark that stands around a page's content: a header, a footer, a sidebar or navigation.
    pub fn is_page_chrome(self) -> bool {
        matches!(self, Self::Banner | Self::Navigation | Self::ContentInfo | Self::Complementary)
    }

    /// Whether elements of this role are named by their content.
    pub(crate) fn is_named_by_content(self) -> bool {
        self.is_checkable()
            || self.is_cell()
            || matches!(
                self,
                Self::Button
                    | Self::Heading
                    | Self::Link
                    | Self::MenuItem
                    | Self::Option
                    | Self::Row
                    | Self::Tab
                    | Self::Tooltip
                    | Self::TreeItem
            )
    }

    /// Whether what follows the colon on a line of this role is its value, and not its text.
    pub(crate) fn has_value(self) -> bool {
        self.is_field() || matches!(self, Self::ProgressBar | Self::Meter | Self::Scrollbar)
    }
}

impl PartialEq<&str> for Role {
    fn eq(&self, name: &&str) -> bool {
        self.as_str() == *name
    }
}
