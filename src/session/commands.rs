//! The table of `:commands`, and those of them that need only a few lines.

use super::{Reply, Request, Session};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::resolve::Mode;
use crate::syntax::{Formula, parse_expression};

type Outcome = Result<(), Errors>;

pub(crate) struct Command {
    pub name: &'static str,
    /// Empty if it takes none, and in brackets if it may be left out.
    pub argument: &'static str,
    pub summary: &'static str,
    run: fn(&mut Session, &Span, &mut Reply) -> Outcome,
}

const fn command(
    name: &'static str,
    argument: &'static str,
    summary: &'static str,
    run: fn(&mut Session, &Span, &mut Reply) -> Outcome,
) -> Command {
    Command { name, argument, summary, run }
}

pub(crate) static COMMANDS: &[Command] = &[
    command("type", "EXPR", "the type of an expression's value", Session::type_of),
    command("explain", "EXPR", "the answer, and each implicit conversion on the way", Session::explain),
    command("why", "EXPR", "why a value is unknown or sensitive", Session::why),
    command("vars", "", "each variable's type and value, and where that came from", Session::list_variables),
    command("locals", "", "each local's value", Session::list_locals),
    command("doc", "[NAME]", "a function's signature and example, or all their names", Session::doc),
    command("unset", "NAME", "forget what the session has declared or set", |session, name, _| session.unset(name)),
    command("scope", "[ADDRESS]", "move into a module or resource instance, or back out", Session::set_scope),
    command("plan", "[on|off]", "make resources follow the configuration, or the state", Session::set_plan),
    command("check", "", "evaluate everything, and report every error", Session::check),
    command("save", "FILE", "write the session's declarations to a new .tf file", Session::save),
    command("load", "FILE", "run a script in this session", Session::load_script),
    command("lessons", "", "the built-in lessons, by title", Session::list_lessons),
    command("lesson", "N", "play a lesson, in a session of its own", Session::play_lesson),
    command("help", "", "this list", Session::help),
    command("quit", "", "leave; so do `exit` and Ctrl-D", |_, _, reply| {
        reply.request = Some(Request::Quit);
        Ok(())
    }),
];

const DECLARATIONS: &str = "\
Type an expression to see its value, or declare something:
  var.x = EXPR            store a value, converted and validated
  var.x: TYPE [= EXPR]    declare a variable with a type
  local.x = EXPR          store a formula that follows later changes
  variable \"x\" { … }      any variable, locals, resource, data, module
                          or output block
";

impl Session {
    pub(super) fn command(&mut self, name: &Span, argument: &Span, reply: &mut Reply) -> Outcome {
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
            _ if is_given => return (command.run)(self, argument, reply),
            _ => return (command.run)(self, &argument.source.span(Default::default()), reply),
        };
        Err(Diagnostic::error(Code::Command, format!("`:{word}` {fault}")).at(name.clone()).into())
    }

    pub(super) fn say(&self, prose: String, reply: &mut Reply) -> Outcome {
        reply.add_text(prose, false, self.options.format);
        Ok(())
    }

    fn help(&mut self, _: &Span, reply: &mut Reply) -> Outcome {
        let line = |Command { name, argument, summary, .. }: &Command| {
            format!("\n  {:18}  {summary}", format!(":{name} {argument}"))
        };
        self.say(format!("{DECLARATIONS}\nCommands:{}", COMMANDS.iter().map(line).collect::<String>()), reply)
    }

    fn type_of(&mut self, argument: &Span, reply: &mut Reply) -> Outcome {
        let ty = self.evaluate(&expression_argument(argument)?)?.ty();
        reply.add_text(ty.to_string(), true, self.options.format);
        Ok(())
    }

    fn set_scope(&mut self, argument: &Span, _: &mut Reply) -> Outcome {
        let scope = (!argument.text().is_empty()).then(|| parse_expression(argument)).transpose()?;
        self.place = self.world().place(scope.as_ref())?.into();
        self.scope = scope;
        Ok(())
    }

    fn set_plan(&mut self, argument: &Span, reply: &mut Reply) -> Outcome {
        self.options.is_planning = match argument.text() {
            "on" => true,
            "off" => false,
            "" => return self.say(if self.options.is_planning { "on" } else { "off" }.to_owned(), reply),
            _ => {
                return Err(Diagnostic::error(Code::Command, "`:plan` takes `on` or `off`")
                    .at(argument.clone())
                    .into());
            }
        };
        self.forget_values();
        Ok(())
    }

    fn check(&mut self, _: &Span, _: &mut Reply) -> Outcome {
        self.folder.fault.clone().unwrap_or_default().or(())?;
        self.new_world(Mode::Check).check()
    }

    fn load_script(&mut self, argument: &Span, reply: &mut Reply) -> Outcome {
        const DEEPEST: usize = 16;
        if self.scripts_open == DEEPEST {
            let summary = format!("this passes tfsh's limit of {DEEPEST} scripts that load one another");
            return Err(Diagnostic::fatal(Code::Limit, summary).at(argument.clone()).into());
        }
        let name = file_argument(argument);
        let text = crate::config::read_text(&*self.options.host, &self.folder.files.base.join(name));
        let text = text.map_err(|error| crate::config::unreadable(name, &error).at(argument.clone()))?;
        self.scripts_open += 1;
        self.run_script(name, &text, reply);
        self.scripts_open -= 1;
        // `exit` ends the script, not the console that loaded it.
        reply.request = None;
        Ok(())
    }
}

/// The expression after a command. It runs to the end of the entry, since a heredoc needs its last line end.
pub(super) fn expression_argument(argument: &Span) -> Result<Formula, Diagnostic> {
    let rest = argument.source.span(argument.range.to(argument.source.whole().range));
    parse_expression(&rest).inspect_err(|_| crate::config::conceal_if_suspect(rest.clone()))
}

pub(super) fn file_argument(argument: &Span) -> &str {
    argument.text().strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(argument.text())
}
