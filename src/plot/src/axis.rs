//! One axis: its limits, ticks and labels.

use ferrofire_core::{Result, ensure, error};

/// An axis has at most about so many steps.
const STEPS: f64 = 8.0;
const MAX_PRECISION: usize = 17;

#[derive(Clone, Copy)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub fn new(name: &str, low: f64, high: f64) -> Result<Self> {
        ensure!((high - low).is_finite(), Argument, "the limits of {name} are {low} and {high}, but must be finite");
        Ok(Self { low, high })
    }

    /// `None` if no value is finite.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        values.into_iter().filter(|value| value.is_finite()).map(|low| Self { low, high: low }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Widened to whole steps.
    pub fn rounded(self) -> Self {
        let (Self { low, high }, step) = (self.opened(), self.opened().step());
        let (down, up) =
            (|value: f64| (value / step + 1e-6).floor() * step, |value: f64| (value / step - 1e-6).ceil() * step);
        if low < high { Self { low: down(low), high: up(high) } } else { Self { low: up(low), high: down(high) } }
    }

    /// With some width, if it has none.
    pub fn opened(self) -> Self {
        let margin = if self.low == self.high { (self.low.abs() / 10.0).max(1.0) } else { 0.0 };
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// 0 at `low`, and 1 at `high`.
    pub fn fraction(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// 1, 2 or 5 times a power of ten.
    fn step(self) -> f64 {
        let least = (self.high - self.low).abs() / STEPS;
        let power = 10f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= least).unwrap_or(10.0 * power)
    }
}

#[derive(Clone, Default)]
pub struct Axis {
    pub title: String,
    pub format: Option<LabelFormat>,
    /// The client's limits.
    pub limits: Option<Span>,
    /// All that was ever drawn, so that an animation's axes keep still.
    pub(crate) seen: Option<Span>,
}

impl Axis {
    pub(crate) fn span(&self) -> Span {
        self.limits.or(self.seen).unwrap_or(Span { low: 0.0, high: 1.0 }).opened()
    }

    /// Where each tick lies, from 0 to 1, and its label.
    pub(crate) fn ticks(&self) -> Vec<(f64, String)> {
        let (span, step) = (self.span(), self.span().step());
        let (first, largest) = ((span.low.min(span.high) / step - 1e-6).ceil(), span.low.abs().max(span.high.abs()));
        let is_scientific = !(1e-3..1e6).contains(&largest);
        let digits = if is_scientific { largest.log10().floor() } else { 0.0 } - step.log10().floor();
        let fitting =
            LabelFormat { is_scientific, precision: (digits as usize).min(MAX_PRECISION), ..Default::default() };
        let values = (0..=STEPS as u32 + 1).map(|number| (first + f64::from(number)) * step + 0.0);
        let ticks = values.map(|value| (span.fraction(value), self.format.as_ref().unwrap_or(&fitting).apply(value)));
        ticks.filter(|(at, _)| (-1e-6..=1.0 + 1e-6).contains(at)).collect()
    }
}

/// Text around one number, as `printf` would describe it. It is parsed here, and never given to `printf`.
#[derive(Clone, Default)]
pub struct LabelFormat {
    before: String,
    precision: usize,
    is_scientific: bool,
    after: String,
}

impl LabelFormat {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let refusal = || error!(Argument, "{name} is {text:?}, but must hold one conversion such as %.2f or %.1e");
        let is_option = |letter: char| letter.is_ascii_digit() || "+- #.".contains(letter);
        let (before, rest) = text.split_once('%').ok_or_else(refusal)?;
        let (options, rest) = rest.split_at(rest.find(|letter| !is_option(letter)).ok_or_else(refusal)?);
        // The C++ default is "4.1%f", with the options first.
        let are_first = options.is_empty() && before.contains('.') && before.chars().all(is_option);
        let (before, options) = if are_first { ("", before) } else { (before, options) };
        let stated = options.split_once('.').map(|(_, digits)| digits.parse().unwrap_or(0));
        let (is_scientific, precision) = match rest.trim_start_matches('l').as_bytes().first() {
            Some(b'f' | b'F') => (false, stated.unwrap_or(6)),
            Some(b'e' | b'E') => (true, stated.unwrap_or(6)),
            Some(b'g' | b'G') => (false, stated.unwrap_or(2)),
            Some(b'd' | b'i') => (false, 0),
            _ => return Err(refusal()),
        };
        let after = rest.trim_start_matches('l')[1..].replace("%%", "%");
        Ok(Self { before: before.into(), precision: precision.min(MAX_PRECISION), is_scientific, after })
    }

    fn apply(&self, value: f64) -> String {
        let Self { before, precision, is_scientific, after } = self;
        match is_scientific {
            true if value != 0.0 => format!("{before}{value:.precision$e}{after}"),
            true => format!("{before}0{after}"),
            false => format!("{before}{value:.precision$}{after}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64, format: Option<&str>) -> String {
        let format = format.map(|text| LabelFormat::parse("xformat", text).unwrap());
        let axis = Axis { limits: Some(Span { low, high }.rounded()), format, ..Axis::default() };
        axis.ticks().into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(labels(-0.97, 0.99, None), "-1.0 -0.5 0.0 0.5 1.0");
        assert_eq!(labels(0.0, 9e6, None), "0 2.0e6 4.0e6 6.0e6 8.0e6 1.0e7");
        assert_eq!(labels(3.0, 3.0, None), "2.0 2.5 3.0 3.5 4.0");
    }

    #[test]
    fn a_format_is_only_text_around_a_number() {
        assert_eq!(labels(0.0, 100.0, Some("4.1%f")), "0.0 20.0 40.0 60.0 80.0 100.0");
        assert_eq!(labels(0.0, 2.0, Some("$%.2f%s")), "$0.00%s $0.50%s $1.00%s $1.50%s $2.00%s");
        assert!(LabelFormat::parse("xformat", "%n").is_err());
    }
}
