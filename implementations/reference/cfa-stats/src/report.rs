//! The ready-queue section. C's `printf` writes it, which keeps it in order with the caller's own
//! output and groups digits as the caller's locale does.

macro_rules! template {
    ($group:literal) => {
        concat!(
            concat!("- push average probe len : %", $group, "18.2f, %", $group, "18.2f%% (%", $group),
            "15llu attempts)\n",
            concat!("- pop  average probe len : %", $group, "18.2f, %", $group, "18.2f%% (%", $group),
            "15llu attempts)\n",
            "- Idle Sleep -\n",
            concat!("-- halts                 : %", $group, "15llu\n"),
            concat!("-- cancelled halts       : %", $group, "15llu\n"),
            concat!("-- schedule wake         : %", $group, "15llu\n"),
            concat!("-- wake on exit          : %", $group, "15llu\n\0"),
        )
    };
}

/// Microsoft's `printf` has no grouping flag.
const TEMPLATE: &str = if cfg!(windows) { template!("") } else { template!("'") };

/// Zero where there is nothing to divide by: an unused record then prints as zeros, not as NaN.
fn ratio(dividend: f64, divisor: u64) -> f64 {
    if divisor == 0 { 0.0 } else { dividend / divisor as f64 }
}

/// The average probe length and the percentage of attempts that succeeded.
fn figures(attempts: u64, successes: u64) -> (f64, f64) {
    (ratio(attempts as f64, successes), ratio(100.0 * successes as f64, attempts))
}

pub(crate) fn print([pushes, pushed, pops, popped, halts, cancels, wakes, exits]: [u64; 8]) {
    let (push_length, push_rate) = figures(pushes, pushed);
    let (pop_length, pop_rate) = figures(pops, popped);
    // SAFETY: the template is terminated, and its conversions match the arguments in order and type.
    unsafe {
        libc::printf(
            TEMPLATE.as_ptr().cast(),
            push_length,
            push_rate,
            pushes,
            pop_length,
            pop_rate,
            pops,
            halts,
            cancels,
            wakes,
            exits,
        );
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case(1500, 1200, (1.25, 80.0))]
    #[case(0, 0, (0.0, 0.0))]
    #[case(5, 0, (0.0, 0.0))]
    #[case(0, 5, (0.0, 0.0))]
    fn figures_are_always_finite(#[case] attempts: u64, #[case] successes: u64, #[case] expected: (f64, f64)) {
        assert_eq!(super::figures(attempts, successes), expected);
    }
}
