//! The table of `:commands`, and those of them that need only a few lines.

use super::argument::{expression_argument, file_argument};
use super::console::Console;
use super::reply::{Reply, Request};
use super::{
    assertion, declare, doc, explain, lessons, listing, mocks, modules, needs, resources, save, show, steps, why,
};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::resolve::Mode;
use crate::syntax::parse_expression;
use crate::validate;

type Outcome = Result<(), Errors>;

pub(crate) struct Command {
    pub name: &'static str,
    /// Empty if it takes none, and in brackets if it may be left out.
    pub argument: &'static str,
    pub summary: &'static str,
    run: fn(&mut Console, &Span, &mut Reply) -> Outcome,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    summary: &'static str,
    run: fn(&mut Console, &Span, &mut Reply) -> Outcome,
) -> Command {
    Command { name, argument, summary, run }
}

pub(crate) static COMMANDS: &[Command] = &[
    command("type", "EXPR", "the type of an expression's value", type_of),
    command("explain", "EXPR", "the answer, and each implicit conversion on the way", explain::explain),
    command("steps", "EXPR", "the value and type of each part, as a tree", steps::steps),
    command("assert", "CONDITION", "nothing if it holds; otherwise fail, and say why", assertion::assert),
    command("why", "EXPR", "why a value is unknown or sensitive", why::why),
    command("needs", "[EXPR]", "what to set so that an answer, or the folder, is known", needs::needs),
    command("mocks", "", "the attributes that the session or -mock has set", mocks::list_mocks),
    command("vars", "", "each variable's type, value and where that came from", listing::list_variables),
    command("locals", "", "each local's value", listing::list_locals),
    command("outputs", "", "each output's value", listing::list_outputs),
    command(
        "resources",
        "[PATTERN]",
        "the resource instances of all modules; * is any text",
        resources::list_resources,
    ),
    command("modules", "", "the module instances, as a tree", modules::list_modules),
    command("show", "NAME", "a declaration, what it reads and what reads it", show::show),
    command("doc", "[NAME]", "a function's signature and example, or all their names", doc::doc),
    command("unset", "NAME", "forget what the session has declared or set", |console, name, _| {
        if mocks::unset(console, name.text()) { Ok(()) } else { declare::unset(console, name) }
    }),
    command("scope", "[ADDRESS]", "move into a module or resource instance, or back out", set_scope),
    command("plan", "[on|off]", "make resources follow the configuration, or the state", set_plan),
    command("check", "", "evaluate everything, and report every error", check),
    command("save", "FILE", "write declarations to a .tf, or mocks to a .tfmock.hcl", save::save),
    command("load", "FILE", "run a script in this session", load_script),
    command("lessons", "", "the built-in lessons, by title", lessons::list_lessons),
    command("lesson", "N", "play a lesson, in a session of its own", lessons::play_lesson),
    command("help", "", "this list", help),
    command("quit", "", "leave; so do `exit` and Ctrl-D", |_, _, reply| {
        reply.request = Some(Request::Quit);
        Ok(())
    }),
];

const DECLARATIONS: &str = "\
Type an expression to see its value (`_` is the last one), or declare:
  var.x = EXPR            store a value, converted and validated
  var.x: TYPE [= EXPR]    declare a variable with a type
  local.x = EXPR          store a formula that follows later changes
  data.a.b.c = EXPR       mock an attribute of a data source, resource
                          or module call
  variable \"x\" { … }      any variable, locals, resource, data, module
                          or output block
";

pub fn run(console: &mut Console, name: &Span, argument: &Span, reply: &mut Reply) -> Outcome {
    let word = if matches!(name.text(), "exit" | "q") { "quit" } else { name.text() };
    let Some(command) = COMMANDS.iter().find(|command| command.name == word) else {
        let error = Diagnostic::error(Code::Command, format!("there is no command `:{word}`")).at(name.clone());
        let error = error.hint("`:help` lists the commands");
        let error = COMMANDS
            .iter()
            .rfind(|command| command.name.starts_with(word) && !word.is_empty())
            .into_iter()
            .fold(error, |error, command| error.hint(format!("did you mean `:{}`?", command.name)));
        return Err(error.suggest(":", word, COMMANDS.iter().map(|command| command.name)).into());
    };
    let is_given = !argument.text().is_empty() && !argument.text().starts_with('#');
    let fault = match command.argument {
        "" if is_given => "takes no argument".to_owned(),
        wanted if !is_given && wanted.starts_with(char::is_alphabetic) => {
            format!("needs an argument: `:{word} {wanted}`")
        }
        _ if is_given => return (command.run)(console, argument, reply),
        _ => return (command.run)(console, &argument.source.span(Default::default()), reply),
    };
    Err(Diagnostic::error(Code::Command, format!("`:{word}` {fault}")).at(name.clone()).into())
}

fn help(_: &mut Console, _: &Span, reply: &mut Reply) -> Outcome {
    let line = |Command { name, argument, summary, .. }: &Command| {
        format!("\n  {:20}  {summary}", format!(":{name} {argument}"))
    };
    reply.say(format!("{DECLARATIONS}\nCommands:{}", COMMANDS.iter().map(line).collect::<String>()))
}

fn type_of(console: &mut Console, argument: &Span, reply: &mut Reply) -> Outcome {
    let ty = console.evaluate(&expression_argument(argument)?)?.ty();
    reply.add_text(ty.to_string(), true);
    Ok(())
}

fn set_scope(console: &mut Console, argument: &Span, _: &mut Reply) -> Outcome {
    let scope = (!argument.text().is_empty()).then(|| parse_expression(argument)).transpose()?;
    console.set_scope(scope)
}

fn set_plan(console: &mut Console, argument: &Span, reply: &mut Reply) -> Outcome {
    console.set_mode(match argument.text() {
        "on" => Mode::Plan,
        "off" => Mode::State,
        "" => return reply.say(if console.evaluation.inputs.mode == Mode::Plan { "on" } else { "off" }.to_owned()),
        _ => {
            return Err(Diagnostic::error(Code::Command, "`:plan` takes `on` or `off`").at(argument.clone()).into());
        }
    });
    Ok(())
}

fn check(console: &mut Console, _: &Span, _: &mut Reply) -> Outcome {
    console.evaluation.inputs.configuration.fault.clone().unwrap_or_default().or(())?;
    validate::verdict(&console.evaluation, validate::Stage::Plan)
}

fn load_script(console: &mut Console, argument: &Span, reply: &mut Reply) -> Outcome {
    let name = file_argument(argument);
    crate::secrecy::refuse_values_as_script(name, true)?;
    let text = crate::config::read_text(&*console.folder.files.host, &console.folder.files.base.join(name));
    let text = text.map_err(|error| crate::config::unreadable(name, &error).at(argument.clone()))?;
    reply.script = Some((argument.clone(), text));
    Ok(())
}
