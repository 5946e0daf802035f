//! The limits on arguments, steps and runs. Passing one is an `invalid_input` error.

/// Characters in a fill's value, a prompt's answer, a parameter's value or a URL.
pub const VALUE_CHARS: usize = 1_000_000;
/// Characters in any other string.
pub const STRING_CHARS: usize = 10_000;
/// Characters in the name of a procedure or a parameter.
pub const NAME_CHARS: usize = 64;
/// Characters in the description of a procedure or a parameter.
pub const DESCRIPTION_CHARS: usize = 1_000;
/// Options of a select, files of an upload, points that a drag passes and attributes of a locator.
pub const LIST_ITEMS: usize = 100;
/// Parameters of one procedure.
pub const PARAMS: usize = 32;
/// Clicks in a row.
pub const CLICKS: u8 = 3;
/// Milliseconds for which a click holds its button down, or a press its key.
pub const HOLD_MS: u64 = 30_000;
/// Presses of one key in a row.
pub const PRESSES: u32 = 100;
/// Milliseconds of one wait.
pub const WAIT_MS: u64 = 300_000;
/// Steps written in one batch or procedure, those inside repeats included.
pub const STEPS: usize = 200;
/// Loops inside one another.
pub const NESTING: usize = 3;
/// Rounds of one repeat, and pages of one table.
pub const ROUNDS: u32 = 100;
/// Actions in one run, if every repeat went through all of its rounds.
pub const ACTIONS_PER_RUN: usize = 2_000;
/// Characters that all the placeholders of one run may expand to.
pub const EXPANSION_CHARS: usize = 4_000_000;
/// Characters of output that one run keeps.
pub const OUTPUT_CHARS: usize = 4_000_000;

/// The longest chunk that a read may ask for, in characters. No capture holds more.
pub const READ_CHARS: usize = 100_000_000;

/// Commas and brackets in the JSON of one call, outside its strings. Each stands for a value, which takes far more
/// memory once it is parsed.
pub const JSON_VALUES: usize = 200_000;
