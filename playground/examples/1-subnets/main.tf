# Change anything. The values follow as you type.

variable "network" {
  type    = string
  default = "10.0.0.0/16"
}

variable "zones" {
  type    = list(string)
  default = ["a", "b", "c"]
}

locals {
  size = length(var.zones) > 2 ? "large" : "small"
  name = "shop-${local.size}"

  subnets = {
    for i, zone in var.zones :
    zone => cidrsubnet(var.network, 8, i)
  }
}

output "gateway" {
  value = cidrhost(local.subnets.a, 1)
}
