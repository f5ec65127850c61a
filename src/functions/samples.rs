//! The folder that the functions' examples run in.

pub const SAMPLE_FILES: [(&str, &str); 3] = [
    ("hello.txt", "Hello\n"),
    ("greeting.tftpl", "Hello, ${name}!"),
    (
        "main.tf",
        "terraform {\n  required_providers {\n    terraform = { source = \"terraform.io/builtin/terraform\" }\n  }\n}\n",
    ),
];
