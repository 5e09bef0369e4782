//! The line that the user types an answer into.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Material,
    Position,
    Stamp,
}

/// A line being typed.
pub struct Prompt {
    pub question: Question,
    pub text: String,
}

impl Prompt {
    pub fn line(&self) -> String {
        let label = match self.question {
            Question::Material => "Find a material",
            Question::Position => "Jump to x, y",
            Question::Stamp => "Place the PNG",
        };
        format!("{label}: {}_", self.text)
    }
}
