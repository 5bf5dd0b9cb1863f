//! Asks an edge for the files that a schema refers to.

use hashbrown::HashSet;

use super::{SchemaSource, Workspace};

/// A file that a reference names and the workspace does not have.
pub struct FileRequest<'a> {
    /// What the reference resolves to. A schema with this `$id` would do.
    pub uri: &'a str,
    /// Where the file would be, from the folder of the schema's own file. Nothing if the URI is not relative to that.
    pub relative_path: Option<&'a str>,
}

impl Workspace {
    /// Opens a source, and adds each missing file for which `find` has a text, and then the files that those refer to.
    /// What is not found is reported when a schema that needs it is compiled.
    pub fn load(source: &SchemaSource, mut find: impl FnMut(&FileRequest) -> Option<String>) -> Self {
        let mut workspace = Self::open(source);
        let mut requested = HashSet::new();
        loop {
            let found = workspace.request_missing(&mut requested, &mut find);
            if found.is_empty() {
                return workspace;
            }
            let Self { mut source, text, .. } = workspace;
            source.resources.extend(found);
            workspace = Self::new(source, text);
        }
    }

    /// Asks for each missing file that has not been `requested` before, and returns the texts by URI.
    fn request_missing(
        &self,
        requested: &mut HashSet<String>,
        find: &mut impl FnMut(&FileRequest) -> Option<String>,
    ) -> Vec<(String, String)> {
        let own_folder = self.text.id().and_then(|id| id.get(..=id.rfind('/')?)).unwrap_or_default();
        let needed_by_picked: HashSet<_> = self.graph().missing_files([self.picked()]).collect();
        let mut found = Vec::new();
        for uri in
            self.graph().missing_files(self.asked_for()).filter(|&uri| requested.insert(uri.to_owned()))
        {
            let path = uri.strip_prefix(own_folder).unwrap_or(uri);
            let relative_path = Some(path).filter(|path| !path.contains(':') && !path.starts_with('/'));
            let Some(text) = find(&FileRequest { uri, relative_path }) else { continue };
            // A file that cannot be read is an error in every schema of the workspace. So one that only other tools
            // need is left out, and is missing for them alone.
            if needed_by_picked.contains(uri) || self.source.resource_text(uri, &text).error.is_none() {
                found.push((uri.to_owned(), text));
            }
        }
        found
    }
}
