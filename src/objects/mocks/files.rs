//! The files that `-mock` names, as a source of objects.

use std::rc::Rc;

use super::blocks::{BY_ADDRESS, BY_TYPE, Mock, Mocks, OF_MODULE, read_body};
use super::fill::Filler;
use super::scope::OutsideModules;
use crate::config::{Address, Files, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Errors, Warnings};
use crate::objects::{Objects, Outputs, Request, Schema};
use crate::syntax::Layout;
use crate::value::{Text, Trait, Value};

static MOCK_FILE: Layout = Layout {
    blocks: &[
        ("mock_resource", &BY_TYPE),
        ("mock_data", &BY_TYPE),
        ("override_resource", &BY_ADDRESS),
        ("override_data", &BY_ADDRESS),
        ("override_module", &OF_MODULE),
    ],
    ..Layout::EMPTY
};

pub struct MockFiles {
    /// Of two blocks with one subject, that of the later file.
    pub mocks: Mocks,
    files: Rc<Files>,
    warnings: Rc<Warnings>,
}

impl MockFiles {
    pub fn read(names: &[String], files: Rc<Files>, warnings: Rc<Warnings>) -> Result<Self, Errors> {
        let (mut mocks, mut errors) = (Mocks::default(), Errors::default());
        for name in names {
            mocks = Mocks::read(&read_body(&files, name, &MOCK_FILE, "a mock file")?, false)?.over(mocks);
        }
        mocks.iter().for_each(|(_, mock)| drop(errors.keep(mock.evaluate(&OutsideModules(&files)))));
        errors.or(Self { mocks, files, warnings })
    }

    /// The attributes that a mock gives an instance. Unlike in a test, the others stay as they are.
    fn attributes(&self, request: &Request, mock: &Mock) -> Result<Vec<(Text, Value)>, Errors> {
        let (given, marks) = mock.evaluate(&OutsideModules(&self.files))?.unmark();
        let mut attributes = Vec::new();
        for (name, value) in given.entries().unwrap_or_default() {
            let value = value.clone().with_marks(&marks);
            let filled = match request.schema {
                Some(schema) => self.by_schema(request, mock, schema, name, value)?,
                None => is_unset(request, name).then_some(value),
            };
            attributes.extend(filled.map(|value| (name.clone(), value)));
        }
        Ok(attributes)
    }

    fn by_schema(
        &self,
        request: &Request,
        mock: &Mock,
        schema: &Schema,
        name: &Text,
        given: Value,
    ) -> Result<Option<Value>, Diagnostic> {
        let (address, resource_type) = (request.address.to_string(), &request.address.address.resource_type);
        let mut filler = Filler { mock: Some(mock), invent: &mut |ty| Value::unknown(ty.clone()) };
        match (schema.fields.get(name), request.configured.and_then(|configured| configured.get(name))) {
            (Some(field), _) if field.is_computed && is_unset(request, name) => {
                filler.attribute(&given, field, &format!("{address}.{name}")).map(Some)
            }
            (Some(field), Some(own)) if field.nested.is_some() && !own.is_null() => {
                let [own, given] = [own.clone(), given].map(|value| Value::object([(name.clone(), value)]));
                Ok(filler.object(&own, schema, Some(&given), &address)?.get(name).cloned())
            }
            (Some(field), _) if field.is_computed || field.nested.is_some() => Ok(None),
            _ => {
                let summary = format!("{resource_type} has no computed attribute `{name}`, so the mock's is ignored");
                let computed =
                    schema.fields.iter().filter(|(_, field)| field.is_computed).map(|(name, _)| name.as_str());
                self.warnings.add(mock.locate(Diagnostic::warning(Code::Mock, summary)).suggest("", name, computed));
                Ok(None)
            }
        }
    }
}

/// Whether the configuration leaves an attribute out, or null.
fn is_unset(request: &Request, name: &str) -> bool {
    let content = &request.block.content;
    match (request.configured, content.formula(name)) {
        (Some(configured), _) => configured.get(name).is_none_or(Value::is_null),
        (None, Some(formula)) => request.site.evaluate(formula).is_ok_and(|value| value.is_null()),
        (None, None) => content.blocks.iter().all(|block| block.generated_kind() != name),
    }
}

impl Objects for MockFiles {
    fn supplies(&self, module: &ModulePath, resource: &Address) -> bool {
        self.mocks.of_type(resource).is_some() || self.mocks.has_override_of(module, resource)
    }

    fn complete(&self, request: &Request, object: Value) -> Result<Value, Errors> {
        let mock = Mocks::of_instance(&[&self.mocks], request.address)
            .or_else(|| self.mocks.of_type(&request.address.address));
        let Some(mock) = mock else { return Ok(object) };
        let ((bare, marks), added) = (object.unmark(), self.attributes(request, mock)?);
        let known = bare.open_attributes().unwrap_or(&bare).entries().unwrap_or_default().iter().cloned();
        let known = Value::object(known.chain(added));
        let whole = if bare.is_known() { known } else { Value::open_object(known) };
        Ok(whole.adopt_origins(Trait::Unknown, &bare.origins(Trait::Unknown)).with_marks(&marks))
    }

    fn outputs(&self, request: &Request) -> Result<Option<Outputs>, Errors> {
        let mock = Mocks::of_instance(&[&self.mocks], request.address);
        mock.map(|mock| mock.outputs(&OutsideModules(&self.files))).transpose()
    }
}
