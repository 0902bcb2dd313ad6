//! Entering text: `fill` and `type`.

use pelorus_aria::Role;
use pelorus_core::{BoundAction, Notice, PageError};

use super::{aim::Element, keyboard, pointer::Click};
use crate::{
    BrowserPage,
    bridge::{AimPurpose, Field, FieldKind, Pasted, calls},
    settle::SettleLimits,
    tab::Tab,
};

/// What is to be entered, and how.
#[derive(Clone, Copy)]
pub(super) struct TextInput<'a> {
    text: &'a str,
    is_secret: bool,
    purpose: AimPurpose,
}

impl<'a> TextInput<'a> {
    /// `written` is the action's own text, which may hold placeholders.
    pub fn of(bound: &'a BoundAction, written: &'a str) -> Self {
        let purpose = if bound.under_cover { AimPurpose::Keys } else { AimPurpose::Edit };
        Self { text: bound.secret().unwrap_or(written), is_secret: bound.secret().is_some(), purpose }
    }

    pub fn plain(text: &'a str) -> Self {
        Self { text, is_secret: false, purpose: AimPurpose::Edit }
    }
}

/// What a field should hold once the page has settled.
pub(crate) struct ReadBack {
    field: Element,
    text: String,
    is_secret: bool,
}

impl Element {
    /// The control's facts, and the control as an element under this one's ref.
    pub(super) async fn field(&self) -> Result<(Field, Self), PageError> {
        let field = self.call(&calls::describe_field(self.id)).await?.ok_or(PageError::StaleRef(self.reference))?;
        let control = Self { id: field.id, ..self.clone() };
        Ok((field, control))
    }

    /// Keys follow the focus, and a secret's must not follow it into another frame or a plainer field.
    async fn require_focus_nearby(&self) -> Result<(), PageError> {
        if self.call(&calls::is_focus_nearby(self.id)).await? {
            return Ok(());
        }
        Err(PageError::NotTaken(format!(
            "the page moved the focus away from {}, so the secret was not typed on",
            self.reference
        )))
    }
}

impl BrowserPage {
    pub(super) async fn fill(
        &mut self,
        element: &Element,
        input: TextInput<'_>,
    ) -> Result<Option<ReadBack>, PageError> {
        let TextInput { text, is_secret, purpose } = input;
        let reference = element.reference;
        let unsuitable = |why: &str| Err(PageError::Unsuitable(format!("{reference} {why}")));
        let (field, control) = element.field().await?;
        let text = match field.kind {
            FieldKind::Select if !is_secret => {
                return Box::pin(self.select(element, &[text.to_owned()])).await.map(|()| None);
            }
            FieldKind::Other if element.node.role == Role::Slider && !is_secret => {
                return self.slide(element, text).await.map(|()| None);
            }
            _ if field.read_only => return Err(PageError::ReadOnly(reference)),
            FieldKind::Number if !text.trim().is_empty() && !text.trim().parse().is_ok_and(f64::is_finite) => {
                return unsuitable("takes only a number");
            }
            FieldKind::Number | FieldKind::Picker => text.trim(),
            FieldKind::Text => text,
            FieldKind::File => return unsuitable("takes files; use upload"),
            _ => {
                return unsuitable(&format!(
                    "is a {}, which takes no text; click it, or fill a text field",
                    element.node.role
                ));
            }
        };
        self.aim(&control, purpose).await?;
        if field.kind == FieldKind::Picker {
            if !control.call(&calls::set_picker(control.id, text)).await? {
                return unsuitable(
                    "can't hold that value; write a date as 2031-04-17, a time as 14:30, a month as 2031-04, \
                     a colour as #336699, or a number within the slider's range and step",
                );
            }
            return Ok(None);
        }
        if !control.call(&calls::focus_field(control.id, true)).await? {
            return Err(PageError::NotTaken(format!(
                "the page keeps the focus away from {reference}; click it, then fill what has the focus"
            )));
        }
        if field.may_be_editor {
            keyboard::press(&self.tab, "ControlOrMeta+a").await?;
        }
        // Editors learn of the selection from an event, which must come before the text.
        element.document.call(&calls::next_task()).await.ok();
        if is_secret {
            control.require_focus_nearby().await?;
        }
        if text.is_empty() {
            keyboard::press(&self.tab, "Delete").await?;
        } else {
            // An editor indents what is typed and closes its brackets, but takes a paste as it is.
            let may_paste = field.may_be_editor || text.contains('\n');
            let pasted = if may_paste {
                control.call(&calls::paste_text(control.id, text, field.may_be_editor)).await?
            } else {
                Pasted::None
            };
            match pasted {
                Pasted::None => keyboard::paste(&self.tab, text).await?,
                Pasted::Field => keyboard::release_no_key(&self.tab).await?,
                Pasted::Editor if self.verify_editor(&control, text).await? => return Ok(None),
                Pasted::Editor => {}
            }
        }
        let is_secret = is_secret || element.node.is_password();
        Ok(Some(ReadBack { field: control, text: text.to_owned(), is_secret }))
    }

    /// Fails unless the editor holds exactly the text. Returns false if it does not tell what it holds.
    async fn verify_editor(&self, editor: &Element, text: &str) -> Result<bool, PageError> {
        self.tab.settle(SettleLimits::GESTURE).await?;
        keyboard::press(&self.tab, "ControlOrMeta+a").await?;
        let held = editor.call(&calls::copy_text()).await?;
        keyboard::press(&self.tab, "ArrowRight").await?;
        match held {
            Some(held) if !held.lines().eq(text.lines()) => Err(PageError::NotTaken(format!(
                "the editor at {} does not hold the text as it was given; it may be read-only, or format what is pasted",
                editor.reference
            ))),
            held => Ok(held.is_some()),
        }
    }

    pub(super) async fn type_into(&mut self, element: &Element, input: TextInput<'_>) -> Result<(), PageError> {
        let TextInput { text, is_secret, purpose } = input;
        let (field, control) = element.field().await?;
        if field.read_only {
            return Err(PageError::ReadOnly(element.reference));
        }
        self.aim(&control, purpose).await?;
        // A widget that takes no focus itself hands it on when it is clicked.
        if !control.call(&calls::focus_field(control.id, false)).await? {
            self.click(element, Click::default()).await?;
        } else if field.kind == FieldKind::Text
            && (element.node.field.is_none() || field.may_be_editor)
            && element.node.role != Role::SpinButton
            && !element.node.states.focused
        {
            // An editor puts the caret where it last had it, and heeds only keys. A part of a date has no caret to move.
            for key in ["ControlOrMeta+a", "ArrowRight"] {
                element.document.call(&calls::yield_to_page()).await.ok();
                keyboard::press(&self.tab, key).await?;
            }
        }
        for character in text.chars().filter(|character| *character != '\r') {
            match self.tab.unless_blocked(element.document.call(&calls::yield_to_page())).await {
                Err(PageError::Protocol { .. }) => {
                    return Err(PageError::NotTaken("the page left before all of the text was typed".to_owned()));
                }
                breathed => breathed?,
            }
            if is_secret {
                control.require_focus_nearby().await?;
            }
            keyboard::type_character(&self.tab, character).await?;
        }
        Ok(())
    }
}

impl ReadBack {
    /// Tells if the field holds something else. A field that has gone has nothing to tell.
    pub(crate) async fn check(self, current: &Tab) -> Option<Notice> {
        if current.id != self.field.tab.id {
            return None;
        }
        let value = self.field.call(&calls::field_value(self.field.id)).await.ok()??;
        // Rich editors lay paragraphs out their own way, but indentation is part of the text.
        let indents = |text: &str| -> Vec<usize> {
            let lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
            lines
                .map(|line| line.chars().take_while(|c| c.is_whitespace()).count())
                .filter(|width| *width > 0)
                .collect()
        };
        let same = value.split_whitespace().eq(self.text.split_whitespace()) && indents(&value) == indents(&self.text);
        (!same).then(|| Notice::ValueChanged { value: (!self.is_secret).then_some(value) })
    }
}
