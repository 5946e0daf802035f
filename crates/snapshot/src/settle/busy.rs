//! Why a wait was given up.

/// What a page that has not settled is still doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Busy {
    /// Its document is still arriving.
    Loading,
    /// This many of its requests are unanswered.
    Requests(usize),
    /// It sends the same request again and again, since the input.
    Polling,
    /// It keeps changing.
    Changing,
    /// A message that it sent over a WebSocket is unanswered.
    SocketAnswer,
    /// A message that it sent to a worker is unanswered.
    WorkerAnswer,
    /// An answer is still arriving over a WebSocket.
    SocketMessages,
    /// An answer is still arriving from a worker.
    WorkerMessages,
    /// It shows a sign of work.
    Working,
    /// Its scripts have yet to fill it.
    Empty,
}

impl std::fmt::Display for Busy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Loading => f.write_str("it is still loading"),
            Self::Requests(1) => f.write_str("1 request is still running"),
            Self::Requests(count) => write!(f, "{count} requests are still running"),
            Self::Polling => f.write_str("it keeps asking the server the same, as if for a result"),
            Self::Changing => f.write_str("it is still changing"),
            Self::SocketAnswer => f.write_str("a message that it sent over a WebSocket has no answer yet"),
            Self::WorkerAnswer => f.write_str("a message that it sent to a worker has no answer yet"),
            Self::SocketMessages => f.write_str("an answer is still arriving over a WebSocket"),
            Self::WorkerMessages => f.write_str("an answer is still arriving from a worker"),
            Self::Working => {
                f.write_str("it shows a spinner, a progress bar or another sign that it is busy")
            }
            Self::Empty => f.write_str("its content is still empty"),
        }
    }
}
