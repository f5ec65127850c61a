# None of these has a value, so each is an unknown of its type.
variable "s" { type = string }
variable "n" { type = number }
variable "b" { type = bool }
variable "any" { type = any }
variable "list" { type = list(string) }
variable "set" { type = set(string) }
variable "map" { type = map(number) }
variable "tuple" { type = tuple([string, number]) }
variable "object" { type = object({ a = string, b = number }) }

terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}

locals {
  greeting = "Hello, $${a}!"
  lone     = "$${a}"
  loop     = "%%{ for x in a }<$${x}>%%{ endfor }"
}
