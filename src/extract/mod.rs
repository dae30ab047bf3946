mod labels;
pub(crate) use labels::{Role, Tag};
