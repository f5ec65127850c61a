variable "services" {
  default = {
    web    = 3
    worker = 1
  }
}

module "service" {
  source   = "./modules/service"
  for_each = var.services

  name     = each.key
  replicas = each.value
}

locals {
  hosts = flatten([for s in module.service : s.hosts])
}
