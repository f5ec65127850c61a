variable "backends" {
  default = {
    "10.0.1.4" = 3
    "10.0.1.9" = 1
  }
}

locals {
  settings = yamldecode(file("settings.yaml"))

  proxy = templatefile("proxy.conf.tftpl", {
    name     = local.settings.name
    port     = local.settings.port
    backends = var.backends
  })
}
