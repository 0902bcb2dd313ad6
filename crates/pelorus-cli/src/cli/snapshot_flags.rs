//! The flags that shape a snapshot.

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use pelorus_aria::{Format, Indent, SnapshotOptions};

/// Flags that override the `[snapshot]` table of `pelorus.toml`. Lists add to those of the table.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Snapshot")]
#[expect(clippy::struct_excessive_bools, reason = "one field a flag")]
pub struct SnapshotFlags {
    /// The form of the output [default: yaml]
    #[arg(long, value_parser = format_parser())]
    format: Option<Format>,
    /// Show only what can be acted on
    #[arg(short, long)]
    interactive: bool,
    /// Show only this element and its content
    #[arg(long, value_name = "REF|CSS")]
    scope: Option<String>,
    /// Show at most N levels below the root
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Stop before N tokens, and say what was left out
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// Skip N nodes, to go on where --max-tokens stopped
    #[arg(long, value_name = "N")]
    offset: Option<usize>,
    /// Also show every element that matches, with a ref
    #[arg(long, value_name = "CSS")]
    include: Vec<String>,
    /// As --include, by tag
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    include_tag: Vec<String>,
    /// As --include, by class
    #[arg(long, value_name = "CLASS", value_delimiter = ',')]
    include_class: Vec<String>,
    /// As --include, by role
    #[arg(long, value_name = "ROLE", value_delimiter = ',')]
    include_role: Vec<String>,
    /// Leave out every element that matches, with its content
    #[arg(long, value_name = "CSS")]
    exclude: Vec<String>,
    /// As --exclude, by tag
    #[arg(long, value_name = "TAG", value_delimiter = ',')]
    exclude_tag: Vec<String>,
    /// As --exclude, by class
    #[arg(long, value_name = "CLASS", value_delimiter = ',')]
    exclude_class: Vec<String>,
    /// As --exclude, by role
    #[arg(long, value_name = "ROLE", value_delimiter = ',')]
    exclude_role: Vec<String>,
    /// Spaces a level, from 2 to 8 [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).try_map(Indent::try_from))]
    indent: Option<Indent>,
    /// Cut names at N characters; 0 for as late as YAML allows [default: 80]
    #[arg(long, value_name = "N")]
    max_name_length: Option<usize>,
    /// Keep elements that have a role, but neither name nor content
    #[arg(long)]
    include_empty: bool,
    /// Put fields that share a plain wrapper under a group
    #[arg(long)]
    group_fields: bool,
    /// Write a flat list in place of the hierarchy
    #[arg(long)]
    flat: bool,
    /// Leave out states such as checked and disabled
    #[arg(long)]
    no_states: bool,
    /// Show the addresses of links
    #[arg(long)]
    urls: bool,
    /// Write each ref into the page, as the attribute data-pelorus-ref
    #[arg(long)]
    inject_refs: bool,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["yaml", "json"]).map(|name| if name == "json" { Format::Json } else { Format::Yaml })
}

impl SnapshotFlags {
    /// `base`, with these flags on top.
    pub fn apply(&self, base: SnapshotOptions) -> SnapshotOptions {
        SnapshotOptions {
            format: self.format.unwrap_or(base.format),
            interactive: self.interactive || base.interactive,
            depth: self.depth.or(base.depth),
            scope: self.scope.clone().or(base.scope),
            include: [base.include, self.include.clone()].concat(),
            include_tags: [base.include_tags, self.include_tag.clone()].concat(),
            include_classes: [base.include_classes, self.include_class.clone()].concat(),
            include_roles: [base.include_roles, self.include_role.clone()].concat(),
            exclude: [base.exclude, self.exclude.clone()].concat(),
            exclude_tags: [base.exclude_tags, self.exclude_tag.clone()].concat(),
            exclude_classes: [base.exclude_classes, self.exclude_class.clone()].concat(),
            exclude_roles: [base.exclude_roles, self.exclude_role.clone()].concat(),
            indent: self.indent.unwrap_or(base.indent),
            max_name_length: self.max_name_length.unwrap_or(base.max_name_length),
            include_empty: self.include_empty || base.include_empty,
            group_fields: self.group_fields || base.group_fields,
            flat: self.flat || base.flat,
            states: base.states && !self.no_states,
            urls: self.urls || base.urls,
            max_tokens: self.max_tokens.or(base.max_tokens),
            offset: self.offset.unwrap_or(base.offset),
            for_reading: false,
            unseen: Vec::new(),
            inject_refs: self.inject_refs || base.inject_refs,
        }
    }
}
