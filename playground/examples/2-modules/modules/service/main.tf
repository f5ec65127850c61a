variable "name" {
  type = string
}

variable "replicas" {
  type = number

  validation {
    condition     = var.replicas >= 1
    error_message = "A service needs at least one replica."
  }
}

locals {
  numbers = range(1, var.replicas + 1)
}

output "hosts" {
  value = formatlist("%s-%02d", var.name, local.numbers)
}
