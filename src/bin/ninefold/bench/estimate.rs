//! Speeds with their uncertainty, and what two of them prove.

use std::fmt;

use crate::numbers::rate;

/// Two speeds are called equal only if they are sure to be this close.
const CLOSE: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    /// How far off another run may be, as a share of the value.
    pub error: f64,
}

impl Estimate {
    pub fn over(self, base: Self) -> Ratio {
        // On logarithms, so that the verdict is the same either way round.
        let gap = (self.value.ln() - base.value.ln()).abs();
        let error = (self.error.powi(2) + base.error.powi(2)).sqrt();
        let verdict = match gap + error {
            _ if gap > error => Verdict::Different,
            within @ ..=CLOSE => Verdict::Equal { within },
            _ => Verdict::TooNoisy,
        };
        Ratio { value: self.value / base.value, error, verdict }
    }

    pub fn error_text(self) -> String {
        format!("±{:.*}%", usize::from(self.error < 0.0995), 100.0 * self.error)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", rate(self.value), self.error_text())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Different,
    Equal { within: f64 },
    TooNoisy,
}

impl Verdict {
    /// What stands before a ratio in a table.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Different => "",
            Self::Equal { .. } => "≈ ",
            Self::TooNoisy => "? ",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub value: f64,
    /// As a share of the value.
    pub error: f64,
    pub verdict: Verdict,
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = self.value * self.error;
        let decimals = 2 + usize::from(error < 0.0995);
        write!(f, "{:.decimals$}× ±{error:.decimals$}", self.value)
    }
}
