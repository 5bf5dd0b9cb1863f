//! Strings that match a pattern. They are spelt from its pieces, and the pattern itself has the last word.

use ajar_engine::pattern::{Pattern, Piece};

use super::{MAX_LENGTH, Sampler, WORK_PER_PAYLOAD};

/// The characters to draw from a class, the most readable first.
const READABLE: &str = "abcxyzABCXYZ1234567890defghijklmnopqrstuvwDEFGHIJKLMNOPQRSTUVW_-./: ";
/// For a class that has none of those and names none of its own, such as `\p{Script=Greek}`.
const FOREIGN: &str = "\t\néÉαΩжЖאع中あア한€😀";

/// The most pieces that are visited for one string.
const MAX_STEPS: usize = 20 * MAX_LENGTH;

/// A string as it is being spelt.
struct Spelling {
    text: String,
    variant: usize,
    /// How many more characters than the fewest are wanted.
    spare: usize,
    /// How many more pieces may be visited, since repeats of what is empty add no length.
    steps: usize,
}

impl Sampler<'_> {
    /// A match of at least `shortest` characters, if one turns up.
    pub(super) fn matching(&mut self, pattern: &Pattern, variant: usize, shortest: usize) -> Option<String> {
        let whole = pattern.pieces()?;
        (variant..variant + 12).find_map(|variant| {
            if self.is_spent() {
                return None;
            }
            let spare = shortest.max(variant / 2 + 1).saturating_sub(whole.shortest());
            let mut spelling = Spelling { text: String::new(), variant, spare, steps: MAX_STEPS };
            self.spell(whole, &mut spelling);
            let padded = format!("{:a<shortest$}", spelling.text);
            let is_match = self.graph.matcher.test(pattern, &padded);
            self.work +=
                if is_match.is_some() { (MAX_STEPS - spelling.steps) as u64 } else { WORK_PER_PAYLOAD };
            is_match?.then_some(padded)
        })
    }

    fn spell(&mut self, piece: &Piece, out: &mut Spelling) {
        out.steps = out.steps.saturating_sub(1);
        match piece {
            // These are left to the final check.
            Piece::Edge(_) | Piece::Around { .. } | Piece::Backreference { .. } => {}
            Piece::Character(class) => {
                let has = |character: &char| class.has(*character);
                let mut options: Vec<char> = READABLE.chars().filter(has).collect();
                if out.variant > 4 || options.is_empty() {
                    options.extend(('!'..='~').filter(has));
                }
                let odd = || class.named().chain(FOREIGN.chars()).chain('\0'..'\u{80}').find(has);
                out.text.extend(self.pick(&options, out.variant).copied().or_else(odd));
            }
            Piece::Group(..) | Piece::Sequence(_) => {
                piece.parts().iter().for_each(|part| self.spell(part, out))
            }
            Piece::Either(options) => {
                if let Some(option) = self.pick(options, out.variant) {
                    self.spell(option, out);
                }
            }
            Piece::Repeat(repeat) => {
                for count in 0..repeat.max {
                    if out.text.len() > MAX_LENGTH
                        || out.steps == 0
                        || (count >= repeat.min && out.spare == 0)
                    {
                        break;
                    }
                    if count >= repeat.min {
                        out.spare = out.spare.saturating_sub(repeat.piece.shortest().max(1));
                    }
                    self.spell(&repeat.piece, out);
                }
            }
        }
    }
}
