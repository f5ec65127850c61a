//! The three provisioners, and the connections that they use.

use crate::config::layouts;
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::resolve::Frame;
use crate::syntax::{Argument, Block, Body};
use crate::value::Type;
use crate::value::convert::convert;
use crate::value::text::quoted;

/// The arguments that a block takes, by their types.
struct Arguments {
    name: &'static str,
    required: &'static [&'static str],
    /// Exactly one of these must be given, and not be null.
    one_of: &'static [&'static str],
    strings: &'static [&'static str],
    numbers: &'static [&'static str],
    bools: &'static [&'static str],
    lists: &'static [&'static str],
    maps: &'static [&'static str],
}

const NONE: Arguments =
    Arguments { name: "", required: &[], one_of: &[], strings: &[], numbers: &[], bools: &[], lists: &[], maps: &[] };

#[rustfmt::skip]
const PROVISIONERS: [Arguments; 3] = [
    Arguments {
        name: "local-exec", required: &["command"],
        strings: &["command", "working_dir"], bools: &["quiet"], lists: &["interpreter"], maps: &["environment"], ..NONE
    },
    Arguments {
        name: "remote-exec", one_of: &["inline", "script", "scripts"],
        strings: &["script"], lists: &["inline", "scripts"], ..NONE
    },
    Arguments {
        name: "file", required: &["destination"], one_of: &["source", "content"],
        strings: &["source", "content", "destination"], ..NONE
    },
];

#[rustfmt::skip]
const CONNECTION: Arguments = Arguments {
    name: "connection", required: &["host"],
    strings: &[
        "host", "type", "user", "password", "timeout", "script_path", "target_platform", "private_key", "certificate",
        "host_key", "agent_identity", "cacert", "proxy_scheme", "proxy_host", "proxy_user_name", "proxy_user_password",
        "bastion_host", "bastion_host_key", "bastion_user", "bastion_password", "bastion_private_key",
        "bastion_certificate",
    ],
    numbers: &["port", "proxy_port", "bastion_port"],
    bools: &["agent", "https", "insecure", "use_ntlm"],
    ..NONE
};

/// A connection is read only if some provisioner uses it.
pub fn check(frame: &Frame, meta: &Body, errors: &mut Errors) {
    for provisioner in meta.blocks_of("provisioner") {
        let kind = provisioner.labels.first().map_or("", |label| label.as_str());
        let Some(known) = PROVISIONERS.iter().find(|known| known.name == kind) else {
            let error = Diagnostic::error(Code::Declaration, format!("there is no provisioner {}", quoted(kind)));
            errors
                .add(error.at(provisioner.header.clone()).hint("Terraform has `local-exec`, `remote-exec` and `file`"));
            continue;
        };
        let (own, escapes) = (provisioner.body.arguments.iter(), provisioner.body.blocks_of("_"));
        let own = own.filter(|argument| layouts::PROVISIONER.named_argument(&argument.name).is_none());
        let given: Vec<&Argument> = own.chain(escapes.flat_map(|escape| &escape.body.arguments)).collect();
        known.check(frame, &given, &provisioner.header, errors);
        known.refuse_blocks(
            provisioner.body.blocks.iter().filter(|inner| !matches!(&*inner.kind, "connection" | "_")),
            errors,
        );

        let connections: Vec<&Block> =
            meta.blocks_of("connection").chain(provisioner.body.blocks_of("connection")).collect();
        if let Some(last) = connections.last() {
            let shared = connections[..connections.len() - 1].iter().flat_map(|block| &block.body.arguments);
            let shared = shared.filter(|argument| last.body.argument(&argument.name).is_none());
            let given: Vec<&Argument> = shared.chain(&last.body.arguments).collect();
            CONNECTION.check(frame, &given, &last.header, errors);
            CONNECTION.refuse_blocks(connections.iter().flat_map(|block| &block.body.blocks), errors);
        }
    }
}

impl Arguments {
    fn types(&self) -> impl Iterator<Item = (&'static str, Type)> {
        let groups = [
            (self.strings, Type::String),
            (self.numbers, Type::Number),
            (self.bools, Type::Bool),
            (self.lists, Type::list(Type::String)),
            (self.maps, Type::map(Type::String)),
        ];
        groups.into_iter().flat_map(|(names, ty)| names.iter().map(move |name| (*name, ty.clone())))
    }

    fn check(&self, frame: &Frame, given: &[&Argument], header: &Span, errors: &mut Errors) {
        let (own, mut chosen) = (self.name, 0);
        for argument in given {
            let Argument { name, value: formula, .. } = argument;
            let Some((_, ty)) = self.types().find(|known| known.0 == name) else {
                let error = Diagnostic::error(Code::UnexpectedArgument, format!("`{own}` takes no `{name}`"));
                errors.add(error.at(argument.name_span()).suggest("", name, self.types().map(|known| known.0)));
                continue;
            };
            let value = errors.keep(frame.evaluate(formula));
            if let Some(Err(mismatch)) = value.as_ref().map(|value| convert(value, &ty)) {
                errors.add(mismatch.report(&format!("`{name}`"), Some(formula.span())));
            }
            chosen += usize::from(self.one_of.contains(&name.as_str()) && !value.is_some_and(|value| value.is_null()));
        }
        let missing = |summary: String| Diagnostic::error(Code::MissingArgument, summary).at(header.clone());
        for name in self.required.iter().filter(|name| !given.iter().any(|argument| argument.name == **name)) {
            errors.add(missing(format!("`{own}` needs the argument `{name}`")));
        }
        if !self.one_of.is_empty() && chosen != 1 {
            errors.add(missing(format!("`{own}` needs exactly one of `{}`", self.one_of.join("`, `"))));
        }
    }

    fn refuse_blocks<'a>(&self, blocks: impl Iterator<Item = &'a Block>, errors: &mut Errors) {
        for block in blocks {
            let summary = format!("`{}` cannot hold a `{}` block", self.name, block.kind);
            errors.add(Diagnostic::error(Code::UnexpectedArgument, summary).at(block.header.clone()));
        }
    }
}
