//! Options to the inputs of an evaluation: reads the folder, and reads it again when it changes.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use crate::config::{Backend, Checkouts, Configuration, Files, GivenValues, tofu, unreadable};
use crate::diagnostic::{Diagnostic, Errors, Warnings};
use crate::dialect::Dialect;
use crate::limits::Limits;
use crate::objects::mocks::{MockFiles, Subject};
use crate::objects::{Layers, ObjectFiles, Objects, Schemas, StateLocation};
use crate::options::Options;
use crate::resolve::{Evaluation, Frame, Inputs, Mode, early, missing_target};
use crate::suite::Suite;

pub struct Folder {
    pub options: Options,
    pub files: Rc<Files>,
    pub limits: Limits,
    pub warnings: Rc<Warnings>,
    /// States and schemas are large, so they are watched apart and outlast an edit of the configuration.
    object_files: Rc<Files>,
    objects: RefCell<Option<Rc<ObjectFiles>>>,
    /// As last read, if `-mock` names any.
    pub mocks: RefCell<Option<Rc<MockFiles>>>,
}

impl Folder {
    /// Finds the folder, and reads nothing yet.
    pub fn find(options: Options) -> Result<Self, Diagnostic> {
        let host = options.host.clone();
        let started_in = host.working_folder().map_err(|error| unreadable("the working folder", &error))?;
        let base = match &options.folder {
            Some(folder) => host
                .resolve(&started_in.join(folder))
                .map_err(|error| unreadable(&format!("the folder {}", folder.display()), &error))?,
            None => started_in.clone(),
        };
        let limits = Limits { bounds: host.bounds(), cancellation: options.cancellation.clone().unwrap_or_default() };
        let files = Rc::new(Files::new(host, base, started_in));
        files.secrets.has_schema.set(options.schema.is_some());
        let object_files = Rc::new(files.unread());
        let (warnings, objects, mocks) = Default::default();
        Ok(Self { options, files, limits, warnings, object_files, objects, mocks })
    }

    /// Call it within [`Limits::run`].
    pub fn read(&self) -> Result<Inputs, Errors> {
        let Options { folder, environment, given, schema, .. } = &self.options;
        if folder.is_none() {
            return Ok(self.bare_inputs(Configuration::empty(self.files.clone(), self.dialect())));
        }
        let mut configuration = self.configuration()?;
        configuration.checkouts = Checkouts::read(&self.options.checkouts, &self.files)?;
        let object_files = self.objects(&configuration)?;
        let configuration = object_files.outlined_if_empty(configuration, &self.warnings)?;
        let (objects, schemas) = (object_files.layers.clone(), object_files.schemas.clone());
        let saved = objects.saved_plan().into_iter().flat_map(|plan| plan.given(&configuration.root));
        let given: Vec<_> = saved.chain(given.iter().cloned()).collect();
        let given = Rc::new(GivenValues::gather(&self.files, &environment.0, &given, &configuration.root)?);
        if let Some(name) = schema {
            self.files.kind(name).map_err(|error| unreadable(name, &error))?;
        }
        configuration.root.remarks.warnings.iter().for_each(|warning| self.warnings.add(warning.clone()));
        let bare = self.bare_inputs(configuration);
        let planned_at = objects.saved_plan().and_then(|plan| plan.made_at()).unwrap_or(bare.planned_at);
        let inputs = Inputs { given, objects, schemas, planned_at, ..bare };
        match &self.options.test_run {
            Some(address) => Suite::open(inputs, &self.options)?.enter(address),
            None => self.with_mocks(inputs),
        }
    }

    fn dialect(&self) -> Dialect {
        let of_folder = || self.options.folder.as_ref().map(|_| tofu::dialect_of(&self.files));
        self.options.dialect.or_else(of_folder).unwrap_or_default()
    }

    /// With its backend worked out, which in OpenTofu may read variables.
    fn configuration(&self) -> Result<Configuration, Errors> {
        let Options { environment, given, .. } = &self.options;
        let load = || Configuration::load(self.files.clone(), environment, self.dialect());
        let mut configuration = load()?;
        if let Some(body) = &configuration.root.settings.computed_backend {
            let given = Rc::new(GivenValues::gather(&self.files, &environment.0, given, &configuration.root)?);
            let evaluation = Evaluation::new(Inputs { given, ..self.bare_inputs(load()?) }, configuration.root.clone());
            let text = |name: &str| {
                let read = |formula| early::backend_setting(&Frame::new(&evaluation, &evaluation.root), formula, name);
                body.formula(name).map(read).transpose().map(|value| Some(value?.as_str()?.to_owned()))
            };
            let backend = Backend::Local { path: text("path")?, workspace_dir: text("workspace_dir")? };
            Rc::make_mut(&mut configuration.root).settings.backend = backend;
        }
        Ok(configuration)
    }

    fn with_mocks(&self, mut inputs: Inputs) -> Result<Inputs, Errors> {
        if self.options.mocks.is_empty() {
            return Ok(inputs);
        }
        let files = Rc::new(MockFiles::read(&self.options.mocks, self.files.clone(), self.warnings.clone())?);
        // A module that is not installed is worth a warning only once something reads it.
        let quiet =
            Evaluation::new(Inputs { warnings: Rc::default(), ..inputs.clone() }, inputs.configuration.root.clone());
        for (subject, mock) in files.mocks.iter() {
            if let Subject::Target(target) = subject
                && let Some(warning) = missing_target(&quiet, target)
            {
                self.warnings.add(mock.locate(warning));
            }
        }
        inputs.objects.0.push(files.clone());
        self.mocks.replace(Some(files));
        Ok(inputs)
    }

    /// What stands for a folder that cannot be read.
    pub fn broken(&self, fault: Errors) -> Inputs {
        self.bare_inputs(Configuration::broken(self.files.clone(), self.dialect(), fault))
    }

    /// The paths that have changed since they were read. `None` if nothing has.
    pub fn take_changes(&self) -> Option<Vec<PathBuf>> {
        let (mut changed, changed_objects) = (self.files.take_changes(), self.object_files.take_changes());
        if !changed_objects.is_empty() {
            self.objects.take();
        }
        changed.extend(changed_objects);
        (!changed.is_empty()).then_some(changed)
    }

    fn bare_inputs(&self, configuration: Configuration) -> Inputs {
        Inputs {
            configuration: Rc::new(configuration),
            given: Rc::default(),
            assigned: Rc::default(),
            objects: Layers::default(),
            assignments: Rc::default(),
            schemas: Rc::new(
                Schemas::new(self.object_files.clone(), self.options.schema.clone())
                    .with_cache(self.options.schema_cache.clone(), &self.warnings),
            ),
            mode: if self.options.is_planning { Mode::Plan } else { Mode::State },
            is_applying: false,
            enforces_conditions: true,
            listener: None,
            names_at_prompt: Rc::default(),
            follows_depends_on: false,
            records_terms: false,
            planned_at: self.options.host.now(),
            limits: self.limits.clone(),
            warnings: self.warnings.clone(),
        }
    }

    fn objects(&self, configuration: &Configuration) -> Result<Rc<ObjectFiles>, Diagnostic> {
        let location = StateLocation::of(configuration, self.options.state.as_deref());
        let kept = self.objects.take().filter(|kept| kept.location == location);
        let open = || ObjectFiles::open(&self.options, location, &self.object_files, &self.warnings).map(Rc::new);
        let opened = kept.map_or_else(open, Ok)?;
        self.objects.replace(Some(opened.clone()));
        Ok(opened)
    }
}
