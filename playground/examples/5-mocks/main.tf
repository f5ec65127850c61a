data "aws_availability_zones" "all" {}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "private" {
  count = length(data.aws_availability_zones.all.names)

  vpc_id            = aws_vpc.main.id
  availability_zone = data.aws_availability_zones.all.names[count.index]
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 4, count.index)
}

output "blocks" {
  value = aws_subnet.private[*].cidr_block
}

output "ids" {
  value = aws_subnet.private[*].id
}
