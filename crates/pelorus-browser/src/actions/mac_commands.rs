//! On macOS the system turns shortcuts into editing commands, and keys sent over the protocol pass it by.

use pelorus_core::Modifier::{self, Alt, Meta, Shift};

/// The commands of shortcuts that edit: the modifiers, the key's code, and the command.
const EDITS: [(&[Modifier], &str, &str); 10] = [
    (&[Meta], "KeyA", "selectAll"),
    (&[Meta], "KeyC", "copy"),
    (&[Meta], "KeyX", "cut"),
    (&[Meta], "KeyV", "paste"),
    (&[Meta, Shift], "KeyV", "pasteAndMatchStyle"),
    (&[Meta], "KeyZ", "undo"),
    (&[Meta, Shift], "KeyZ", "redo"),
    (&[Meta], "Backspace", "deleteToBeginningOfLine"),
    (&[Alt], "Backspace", "deleteWordBackward"),
    (&[Alt], "Delete", "deleteWordForward"),
];
/// Those that move the caret. With Shift, they extend the selection.
const MOVES: [(Modifier, &str, &str); 6] = [
    (Meta, "ArrowLeft", "moveToLeftEndOfLine"),
    (Meta, "ArrowRight", "moveToRightEndOfLine"),
    (Meta, "ArrowUp", "moveToBeginningOfDocument"),
    (Meta, "ArrowDown", "moveToEndOfDocument"),
    (Alt, "ArrowLeft", "moveWordLeft"),
    (Alt, "ArrowRight", "moveWordRight"),
];

/// The command that a key with this code stands for while these modifiers are held.
pub(super) fn command(held: &[Modifier], code: &str) -> Option<String> {
    let are_held =
        |keys: &[Modifier]| keys.iter().all(|key| held.contains(key)) && held.iter().all(|key| keys.contains(key));
    let edit = EDITS.iter().find(|(keys, known, _)| *known == code && are_held(keys));
    let moves = MOVES.iter().filter(|(_, known, _)| *known == code).find_map(|&(key, _, command)| {
        let extends = are_held(&[key, Shift]).then(|| format!("{command}AndModifySelection"));
        extends.or_else(|| are_held(&[key]).then(|| command.to_owned()))
    });
    edit.map(|(.., command)| (*command).to_owned()).or(moves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_needs_exactly_its_modifiers() {
        let cases: [(&[Modifier], _, _); 7] = [
            (&[Meta], "KeyA", Some("selectAll")),
            (&[Shift, Meta], "KeyZ", Some("redo")),
            (&[Alt], "ArrowLeft", Some("moveWordLeft")),
            (&[Shift, Meta], "ArrowUp", Some("moveToBeginningOfDocumentAndModifySelection")),
            (&[Meta, Alt], "KeyA", None),
            (&[Modifier::Control], "KeyA", None),
            (&[], "ArrowLeft", None),
        ];
        for (held, code, wanted) in cases {
            assert_eq!(command(held, code).as_deref(), wanted, "{held:?} {code}");
        }
    }
}
