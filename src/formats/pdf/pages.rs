//! A file's pages by their numbers. The parser leaves out a page that it cannot find, which would move every later
//! page up by one.

use std::collections::{HashMap, HashSet};

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::dict::keys::{COUNT, KIDS, PAGES};
use hayro_interpret::hayro_syntax::object::{Array, Dict, ObjectIdentifier};
use hayro_interpret::hayro_syntax::page::Page;

const MAX_DEPTH: usize = 64;
/// A count that is further off than this is itself the damage.
const MAX_LOST_PAGES: usize = 10_000;

pub(super) struct NumberedPages<'a> {
    /// Nothing stands for a page that is lost.
    pub pages: Vec<Option<&'a Page<'a>>>,
    /// Whether the file still tells where each page belongs.
    pub are_in_place: bool,
}

pub(super) fn numbered(pdf: &Pdf) -> NumberedPages<'_> {
    let found = Vec::from_iter(pdf.pages().iter().map(Some));
    let catalogue = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id());
    let root = catalogue
        .and_then(|catalogue| catalogue.get::<Dict<'_>>(PAGES))
        .filter(|root| root.contains_key(KIDS));
    let Some(root) = root else { return NumberedPages { pages: found, are_in_place: false } };
    if root.get::<usize>(COUNT) == Some(found.len()) {
        return NumberedPages { pages: found, are_in_place: true };
    }
    let by_id = pdf.pages().iter().filter_map(|page| Some((page.raw().obj_id()?, page))).collect();
    let mut tree = Tree { pdf, by_id, visited: HashSet::new(), lost: 0, are_in_place: true };
    let pages = tree.pages_under(&root, 0);
    match pages.iter().flatten().count() == found.len() {
        true => NumberedPages { pages, are_in_place: tree.are_in_place },
        false => NumberedPages { pages: found, are_in_place: false },
    }
}

struct Tree<'a> {
    pdf: &'a Pdf,
    by_id: HashMap<ObjectIdentifier, &'a Page<'a>>,
    visited: HashSet<ObjectIdentifier>,
    lost: usize,
    are_in_place: bool,
}

impl<'a> Tree<'a> {
    /// A branch says how many pages it has, and so how many are lost with a child that cannot be read.
    fn pages_under(&mut self, branch: &Dict<'_>, depth: usize) -> Vec<Option<&'a Page<'a>>> {
        let (mut pages, mut first_gap) = (Vec::new(), None);
        for child in branch.get::<Array<'_>>(KIDS).iter().flat_map(Array::raw_iter) {
            let id = child.as_obj_ref().map(ObjectIdentifier::from).filter(|id| self.visited.insert(*id));
            let page = id.and_then(|id| self.by_id.get(&id).copied());
            match id.and_then(|id| self.pdf.xref().get::<Dict<'_>>(id)) {
                _ if page.is_some() => pages.push(page),
                Some(child) if child.contains_key(KIDS) && depth < MAX_DEPTH => {
                    pages.extend(self.pages_under(&child, depth + 1))
                }
                _ => {
                    first_gap.get_or_insert(pages.len());
                    pages.push(None);
                }
            }
        }
        let count = branch.get::<usize>(COUNT).unwrap_or(pages.len());
        let more = count.saturating_sub(pages.len());
        self.are_in_place &= count == pages.len() || (more > 0 && first_gap.is_some());
        if let Some(gap) = first_gap.filter(|_| self.lost.saturating_add(more) <= MAX_LOST_PAGES) {
            self.lost += more;
            pages.splice(gap..gap, vec![None; more]);
        }
        pages
    }
}
