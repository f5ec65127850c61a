buckets = {
  assets = { public = "true" }
  logs   = { keep_days = "90", readers = ["audit", "ops", "audit"] }
}
