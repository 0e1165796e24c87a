/// Gives an option enum the names that the command's flags take: `NAMES`, `Display` and `FromStr`.
macro_rules! names {
    ($type:ident as $noun:literal { $($variant:ident => $name:literal),+ $(,)? }) => {
        impl $type {
            /// Every name that it parses from and prints as.
            pub const NAMES: &'static [&'static str] = &[$($name),+];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::error::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text {
                    $($name => Ok(Self::$variant),)+
                    _ => {
                        let names = Self::NAMES.join(", ");
                        Err(Self::Err::Usage(format!("{} is one of {names}, not {text:?}", $noun)))
                    }
                }
            }
        }
    };
}

pub(crate) use names;
