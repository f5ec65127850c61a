resource "random_pet" "server" {
  for_each = toset(["blue", "green"])

  prefix = each.key
}

locals {
  names = { for colour, pet in random_pet.server : colour => pet.id }
}

output "live" {
  value = "https://${local.names.blue}.example.com"
}
