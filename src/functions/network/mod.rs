//! Arithmetic on CIDR prefixes.

mod address;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use self::address::{Address, Prefix, low_bits};
use crate::diagnostic::plural;
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, number, string};
use crate::value::Value;
use crate::value::text::excerpt;

pub const FUNCTIONS: &[Function] = &[
    Function::new("cidrcontains", &[string("prefix"), string("address")], Shape::Bool, contains)
        .or_null()
        .extension()
        .doc(
            "Tells whether an address, or the whole of another prefix, lies within a prefix.",
            r#"cidrcontains("10.0.0.0/16", "10.0.9.1")"#,
            "true",
        ),
    Function::new("cidrhost", &[string("prefix"), number("hostnum")], Shape::String, host).doc(
        "Gives the address with this number in a prefix. A negative number counts from the end.",
        r#"cidrhost("10.0.0.0/16", 258)"#,
        r#""10.0.1.2""#,
    ),
    Function::new("cidrnetmask", &[string("prefix")], Shape::String, netmask).doc(
        "Writes the length of an IPv4 prefix as a dotted mask.",
        r#"cidrnetmask("10.0.0.0/20")"#,
        r#""255.255.240.0""#,
    ),
    Function::new("cidrsubnet", &[string("prefix"), number("newbits"), number("netnum")], Shape::String, subnet).doc(
        "Lengthens a prefix by some bits, and gives the subnet with this number.",
        r#"cidrsubnet("10.0.0.0/16", 8, 37)"#,
        r#""10.0.37.0/24""#,
    ),
    Function::new("cidrsubnets", &[string("prefix")], Shape::List(&Shape::String), subnets)
        .rest(number("newbits"))
        .doc(
            "Lays out subnets one after another, each longer than the prefix by its number of bits.",
            r#"cidrsubnets("10.0.0.0/16", 8, 4)"#,
            r#"["10.0.0.0/24", "10.0.16.0/20"]"#,
        ),
];

fn prefix_at(call: &Call, position: usize) -> Outcome<Prefix> {
    Prefix::parse(call.text(position)).map_err(|fault| {
        let text = excerpt(call.text(position));
        CallError::argument(position, format!("must be a prefix like \"10.0.0.0/16\", but {text} {fault}"))
    })
}

fn whole_at(call: &Call, position: usize) -> Outcome<IBig> {
    let number = call.number(position);
    number.to_integer().filter(|_| number.is_whole()).ok_or_else(|| {
        CallError::argument(position, format!("must be a whole number, but it is {}", call.args[position].brief()))
    })
}

/// Terraform checks a number's range by these bits alone.
fn low_word(number: &IBig) -> u64 {
    number.unsigned_abs() & u64::MAX
}

/// Sets the bits of `number` in `start`, ending at bit `end` from the left.
/// As in Terraform, a negative number is set in two's complement, and then the sign is dropped.
fn with_number(start: Address, number: IBig, end: u32) -> Option<Address> {
    let bits: UBig = (IBig::from(start.bits) | number << (start.width - end) as usize).unsigned_abs();
    u128::try_from(bits).ok().filter(|&bits| bits <= low_bits(start.width)).map(|bits| Address { bits, ..start })
}

fn host(call: &Call) -> Outcome {
    let (number, prefix) = (whole_at(call, 1)?, prefix_at(call, 0)?);
    let count = IBig::from(prefix.host_mask()) + 1u8;
    let (fits, offset) = if number < IBig::ZERO {
        (-&number <= count, &count + number)
    } else {
        (IBig::from(low_word(&number) as i64) < count, number)
    };
    // For `::ffff:a.b.c.d` Terraform puts the number in the first 32 bits, not the last.
    let address = with_number(prefix.start, offset, prefix.start.unmapped().width).filter(|_| fits);
    let address = address.ok_or_else(|| {
        let (last, given) = (prefix.host_mask(), call.args[1].brief());
        CallError::argument(1, format!("must be from -{count} to {last} for {prefix}, but it is {given}"))
    })?;
    Ok(Value::string(address.to_string()))
}

fn netmask(call: &Call) -> Outcome {
    let prefix = prefix_at(call, 0)?;
    if !prefix.start.is_v4() {
        return Err(CallError::argument(0, "must be an IPv4 prefix: IPv6 has no netmasks"));
    }
    let mask = Address { bits: low_bits(prefix.start.width) & !prefix.host_mask(), ..prefix.start };
    Ok(Value::string(mask.to_string()))
}

/// The length of `prefix` with the new bits that the argument at `position` asks for.
fn extended(call: &Call, position: usize, prefix: Prefix) -> Outcome<u32> {
    let (added, width) = (call.integer(position)?, prefix.start.width);
    let length = added.saturating_add(prefix.length.into());
    u32::try_from(length).ok().filter(|&length| length <= width).ok_or_else(|| {
        let message = format!("would make {prefix} a /{length}, but an address has {}", plural(width as usize, "bit"));
        CallError::argument(position, message)
    })
}

fn subnet(call: &Call) -> Outcome {
    let (prefix, number) = (prefix_at(call, 0)?, whole_at(call, 2)?);
    let length = extended(call, 1, prefix)?;
    let last = low_bits(length.checked_sub(prefix.length).unwrap_or(u64::BITS));
    let fits = u128::from(low_word(&number)) <= last;
    let start = with_number(prefix.start, number, length).filter(|_| fits).ok_or_else(|| {
        let given = call.args[2].brief();
        CallError::argument(2, format!("is {given}, but {prefix} has no /{length} subnet with that number"))
    })?;
    Ok(Value::string(Prefix { start, length }.to_string()))
}

fn subnets(call: &Call) -> Outcome {
    const MOST_NEW_BITS: i64 = 32;
    let prefix = prefix_at(call, 0)?;
    let mut last_taken = prefix.start.bits.checked_sub(1).filter(|_| prefix.start == prefix.start.unmapped());
    let mut subnets = Vec::new();
    for position in 1..call.args.len() {
        let added = call.integer(position)?;
        if !(1..=MOST_NEW_BITS).contains(&added) {
            return Err(CallError::argument(position, format!("must be from 1 to {MOST_NEW_BITS}, but it is {added}")));
        }
        let length = extended(call, position, prefix)?;
        let before = last_taken.ok_or_else(|| {
            CallError::argument(0, "must not start at the zero address, or be IPv4 written as IPv6; use `cidrsubnet`")
        })?;
        let bits = (before | low_bits(prefix.start.width - length)).checked_add(1);
        let bits = bits.filter(|&bits| bits <= prefix.last().bits).ok_or_else(|| {
            CallError::argument(position, format!("asks for a /{length}, but {prefix} has no room left for one"))
        })?;
        let subnet = Prefix { start: Address { bits, ..prefix.start }, length };
        last_taken = Some(subnet.last().bits);
        subnets.push(subnet.to_string());
    }
    Ok(Value::string_list(subnets))
}

fn contains(call: &Call) -> Outcome {
    let (outer, text) = (prefix_at(call, 0)?, call.text(1));
    let single = Address::parse(text).map(|start| Prefix { start, length: start.width });
    let inner = single.or_else(|| Prefix::parse(text).ok()).ok_or_else(|| {
        CallError::argument(1, format!("must be an IP address or a prefix, but it is {}", excerpt(text)))
    })?;
    if outer.start.is_v4() != inner.start.is_v4() {
        return Err(CallError::call("cannot compare IPv4 with IPv6"));
    }
    Ok((outer.contains(inner.start) && outer.contains(inner.last())).into())
}
