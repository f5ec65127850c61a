variable "buckets" {
  type = map(object({
    public    = optional(bool, false)
    keep_days = optional(number, 30)
    readers   = optional(set(string), [])
  }))

  validation {
    condition     = alltrue([for b in var.buckets : b.keep_days >= 7])
    error_message = "Keep objects for at least a week."
  }
}

locals {
  public  = [for name, b in var.buckets : name if b.public]
  readers = setunion(values(var.buckets)[*].readers...)
}
