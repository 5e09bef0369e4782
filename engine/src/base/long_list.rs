//! Reads a TOML file that holds one very long list of tables, a piece at a time.
//!
//! Parsing takes some fifty times the size of the text. So the text is cut between entries, as TOML's own
//! lexer sees them, and each piece is parsed as a file by itself. A short file is one piece.

use toml_parser::{
    Source,
    lexer::{Token, TokenKind as Kind},
};

use super::{
    error::Result,
    fields::{self, Fields, normal},
};

/// A piece ends at the first entry after this many bytes.
const PIECE: usize = 64 << 10;

/// Enough tokens of a line to tell `[[list]]` and `list = [` from anything else.
const HEAD: usize = 4;

/// Offsets between entries.
#[derive(Default)]
struct Cuts {
    offsets: Vec<usize>,
    /// The list is one array, and the first offset is just inside it.
    is_array: bool,
}

impl Cuts {
    fn offer(&mut self, offset: usize) {
        if offset - self.offsets.last().unwrap_or(&0) >= PIECE {
            self.offsets.push(offset);
        }
    }

    fn find(text: &str, list: &str) -> Self {
        let spelling = |token: Token| &text[token.span().start()..token.span().end()];
        let is_list = |token: Token| normal(spelling(token).trim_matches(['"', '\''])) == list;
        let mut cuts = Self::default();
        let mut head = Vec::new();
        let mut depth = 0usize;
        let mut is_past_top = false;
        // Pieces that all start with the same spelling leave it to the parser to refuse any other.
        let mut first_key = None;
        for token in Source::new(text).lex() {
            match token.kind() {
                Kind::Whitespace | Kind::Comment => continue,
                Kind::Newline if depth == 0 && cuts.is_array => break,
                Kind::Newline if depth == 0 => {
                    head.clear();
                    continue;
                }
                Kind::LeftSquareBracket | Kind::LeftCurlyBracket => depth += 1,
                Kind::RightSquareBracket | Kind::RightCurlyBracket => depth = depth.saturating_sub(1),
                Kind::Comma if cuts.is_array && depth == 1 => cuts.offer(token.span().end()),
                _ => {}
            }
            if head.len() == HEAD {
                continue;
            }
            head.push(token);
            match std::array::from_fn::<_, HEAD, _>(|at| head.get(at).map(Token::kind)) {
                [Some(Kind::LeftSquareBracket), None, ..] => is_past_top = true,
                [_, Some(Kind::Equals), Some(Kind::LeftSquareBracket), None]
                    if !is_past_top && is_list(head[0]) =>
                {
                    cuts = Self { offsets: vec![token.span().end()], is_array: true };
                }
                [
                    Some(Kind::LeftSquareBracket),
                    Some(Kind::LeftSquareBracket),
                    _,
                    Some(Kind::RightSquareBracket),
                ] => match first_key {
                    Some(key) if key == spelling(head[2]) => cuts.offer(head[0].span().start()),
                    None if is_list(head[2]) => first_key = Some(spelling(head[2])),
                    _ => {}
                },
                _ => {}
            }
        }
        cuts
    }
}

fn breaks(text: &str) -> usize {
    text.matches('\n').count()
}

/// Passes each table of `[[list]]` to `each`, in order, and returns the file's other top-level fields.
pub(crate) fn read(
    file: &str,
    text: &str,
    list: &str,
    each: &mut dyn FnMut(Fields) -> Result<()>,
) -> Result<Fields> {
    let mut parse = |piece: &str, lines_before: usize| {
        let (top, [tables]) = fields::parse_piece(file, piece, lines_before, [list])?;
        tables.into_iter().try_for_each(&mut *each).map(|()| top)
    };
    let Cuts { mut offsets, is_array } = Cuts::find(text, list);
    if !is_array {
        offsets.push(text.len());
    }
    let opening = &text[..offsets[0]];
    let pieces = offsets.windows(2).map(|ends| &text[ends[0]..ends[1]]);
    let mut lines = breaks(opening);
    if is_array {
        for piece in pieces {
            parse(&format!("{list} = [{piece}]"), lines)?;
            lines += breaks(piece);
        }
        let blanks = "\n".repeat(lines - breaks(opening));
        return parse(&[opening, &blanks, &text[offsets[offsets.len() - 1]..]].concat(), 0);
    }
    let mut top = parse(opening, 0)?;
    for piece in pieces {
        parse(piece, lines)?.fields.into_iter().try_for_each(|field| top.add(field))?;
        lines += breaks(piece);
    }
    Ok(top)
}
