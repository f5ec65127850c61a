# Stands in for what only the cloud could say.
override_data {
  target = data.aws_availability_zones.all
  values = {
    names = ["eu-west-1a", "eu-west-1b"]
  }
}
