use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn numbers() -> impl Strategy<Value = Number> {
    prop_oneof![
        "-?[0-9]{1,3}".prop_map(|text| Number::parse(&text).unwrap()),
        "-?[0-9]{1,29}".prop_map(|text| Number::parse(&text).unwrap()),
        "-?[0-9]{1,13}\\.[0-9]{1,14}".prop_map(|text| Number::parse(&text).unwrap()),
        "-?[0-9]{1,4}\\.[0-9]{1,4}".prop_map(|text| Number::parse(&text).unwrap()),
        (i64::MIN..i64::MIN + 2).prop_map(Number::from),
        any::<i64>().prop_map(Number::from),
        (-9..9i64).prop_map(Number::from),
        (-(1i64 << 53)..1 << 53).prop_map(|whole| Number::from_f64(whole as f64).unwrap()),
    ]
}

fn long(number: &Number) -> Number {
    Number(Form::Long(Rc::new(number.float().into_owned())))
}

fn observed(outcome: Outcome) -> Result<(String, u32, Digits), NumberError> {
    outcome.map(|number| (number.to_string(), number.precision(), number.exact_digits()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_short_and_long_forms_agree(a in numbers(), b in numbers()) {
        let (long_a, long_b) = (long(&a), long(&b));
        prop_assert_eq!(a.to_string(), long_a.to_string());
        prop_assert_eq!(a.compare(&b), long_a.compare(&long_b));
        prop_assert_eq!(a == b, long_a == long_b);
        prop_assert_eq!(a.to_i64(), long_a.to_i64());
        for step in [Number::add, Number::subtract, Number::multiply, Number::divide, Number::remainder] {
            prop_assert_eq!(observed(step(&a, &b)), observed(step(&long_a, &long_b)));
        }
        for step in [Number::negate, Number::abs, Number::floor, Number::ceil, Number::truncate] {
            prop_assert_eq!(observed(Ok(step(&a))), observed(Ok(step(&long_a))));
        }
    }

    #[test]
    fn a_64_bit_float_survives_the_round_trip(bits in any::<u64>()) {
        let float = f64::from_bits(bits);
        prop_assume!(!float.is_nan());
        prop_assert_eq!(Number::from_f64(float).unwrap().to_f64().to_bits(), bits);
    }
}
