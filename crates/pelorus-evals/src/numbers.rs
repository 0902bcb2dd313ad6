//! The arithmetic and the spelling of figures.

/// Milliseconds, with a decimal only where it tells something.
pub fn ms(time: f64) -> String {
    format!("{time:.*} ms", usize::from(time < 20.0))
}

/// A count as a float, for ratios.
#[expect(clippy::cast_precision_loss, reason = "counts here are far below 2^52")]
pub fn real(count: usize) -> f64 {
    count as f64
}

/// A share from 0 to 1, with a decimal only if it has one.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1000.0).round() / 10.0)
}

/// There must be some values.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

/// Tokens in the o200k encoding.
pub fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}
