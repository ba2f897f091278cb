//! Who makes a call, and what they may see of the answer.

use dart_audit::Caller;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Secrets {
    /// For answers that may leave the machine.
    #[default]
    Masked,
    Shown,
}

impl Secrets {
    pub fn shown_if(is_asked: bool) -> Self {
        if is_asked { Self::Shown } else { Self::Masked }
    }
}

#[derive(Clone, Debug)]
pub struct Access {
    pub caller: Caller,
    pub secrets: Secrets,
}

impl Access {
    /// For a caller whose answers stay on this machine.
    pub fn local(caller: Caller) -> Self {
        Self { caller, secrets: Secrets::Shown }
    }
}
