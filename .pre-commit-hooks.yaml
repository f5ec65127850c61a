# A change to one module can break any folder that calls it, so both hooks take every folder, not the changed files.
- id: tfsh-validate
  name: tfsh validate
  description: Gives the verdict of terraform init and validate for every folder, with no init.
  entry: tfsh -subcommand validate -recursive
  language: rust
  files: '\.(tf|tofu|tfvars|tftest)(\.json|\.hcl)?$'
  pass_filenames: false

- id: tfsh-check
  name: tfsh check
  description: Also evaluates every folder with its variables' values, as a plan would.
  entry: tfsh check -recursive
  language: rust
  files: '\.(tf|tofu|tfvars|tftest)(\.json|\.hcl)?$'
  pass_filenames: false
