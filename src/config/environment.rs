//! The environment variables that Terraform reads.

use super::files::{Files, join};
use crate::diagnostic::{Code, Diagnostic};
use crate::value::text::quoted;

/// Of two with the same name, the later wins.
#[derive(Clone, Debug, Default)]
pub struct EnvironmentVariables(pub Vec<(String, String)>);

impl EnvironmentVariables {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(key, _)| key == name).map(|(_, text)| text.as_str()).filter(|text| !text.is_empty())
    }

    /// Where `terraform init` keeps its files.
    pub fn data_folder(&self) -> &str {
        self.get("TF_DATA_DIR").unwrap_or(".terraform")
    }

    pub fn workspace(&self, files: &Files) -> Result<String, Diagnostic> {
        if let Some(name) = self.get("TF_WORKSPACE") {
            if !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~$&+=:@".contains(c)) {
                let summary = format!("TF_WORKSPACE is {}, which is not a workspace's name", quoted(name));
                let error = Diagnostic::error(Code::Usage, summary);
                return Err(error.note("a name must be usable in a URL's path as it stands"));
            }
            return Ok(name.to_owned());
        }
        let selected = files.read_if_present(&join(self.data_folder(), "environment"))?;
        let name = selected.as_ref().map(|source| source.text.trim()).filter(|name| !name.is_empty());
        Ok(name.unwrap_or("default").to_owned())
    }
}
