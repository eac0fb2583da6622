//! Pictures that are cells' values, and whether a picture lets anything show through.

use std::collections::HashMap;

use crate::formats::element::Element;
use crate::formats::office_package::{Package, Relations};

/// The entries of the pictures that are cells' values.
#[derive(Default)]
pub(super) struct CellPictures {
    /// Excel's, by the cell's `vm` less one.
    by_number: Vec<Option<String>>,
    /// WPS Office's, by the name in `=DISPIMG("ID_01",1)`.
    by_name: HashMap<String, String>,
}

pub(super) struct CellPicture {
    /// Nothing if the picture is not in the file.
    pub entry: Option<String>,
}

impl CellPictures {
    pub fn read(package: &Package<'_>, relations: &Relations) -> Self {
        Self {
            by_number: rich_values(package, relations).unwrap_or_default(),
            by_name: wps_pictures(package, relations).unwrap_or_default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_number.is_empty() && self.by_name.is_empty()
    }

    pub fn of(&self, cell: &Element) -> Option<CellPicture> {
        let numbered =
            cell.number::<usize>("vm").and_then(|number| self.by_number.get(number.checked_sub(1)?));
        if let Some(Some(entry)) = numbered {
            return Some(CellPicture { entry: Some(entry.clone()) });
        }
        let formula = &cell.child("f").or(cell.child("v"))?.text;
        let call = formula.trim_start_matches('=').trim_start_matches("_xlfn.");
        let (name, _) = call.strip_prefix("DISPIMG(\"")?.split_once('"')?;
        Some(CellPicture { entry: self.by_name.get(name).cloned() })
    }
}

/// Excel 365 keeps a picture that is placed in a cell as a rich value, four lists away from the cell.
fn rich_values(package: &Package<'_>, relations: &Relations) -> Option<Vec<Option<String>>> {
    let pictures_part = relations.first("richValueRel")?;
    let (pictures, targets) = (package.tree(pictures_part).ok()?, package.relations(pictures_part).ok()?);
    let values = package.tree(relations.first("rdRichValue")?).ok()?;
    let metadata = package.tree(relations.first("sheetMetadata")?).ok()?;
    let is_rich = |list: &&Element| list.attribute("name").is_some_and(|name| name == "XLRICHVALUE");
    let blocks = metadata.all("futureMetadata").find(is_rich)?;
    let entry = |of_cell: &Element| {
        let block = blocks.children.get(of_cell.child("rc")?.number::<usize>("v")?)?;
        let value = values.children.get(block.find("rvb")?.number::<usize>("i")?)?;
        let picture = pictures.children.get(value.child_number::<usize>("v")?)?;
        package.entry_name(targets.named_by(picture, "id")?)
    };
    Some(metadata.child("valueMetadata")?.children.iter().map(entry).collect())
}

fn wps_pictures(package: &Package<'_>, relations: &Relations) -> Option<HashMap<String, String>> {
    let part = relations.first("cellImage").unwrap_or("xl/cellimages.xml");
    let (pictures, targets) = (package.tree(part).ok()?, package.relations(part).ok()?);
    let named = |picture: &Element| {
        let entry = package.entry_name(targets.named_by(picture.find("blip")?, "embed")?)?;
        Some((picture.find("cNvPr")?.attribute("name")?.into_owned(), entry))
    };
    Some(pictures.children.iter().filter_map(named).collect())
}

/// A JPEG, or a PNG whose header allows no transparency. Any other may be a stamp on a clear sheet.
pub(super) fn is_opaque(package: &Package<'_>, entry: &str) -> bool {
    const PNG_COLOUR_TYPE: usize = 25;
    let Ok(start) = package.start_of(entry, 2048) else { return false };
    let is_plain_png = start.starts_with(b"\x89PNG")
        && matches!(start.get(PNG_COLOUR_TYPE), Some(0 | 2 | 3))
        && !start.windows(4).any(|name| name == b"tRNS");
    is_plain_png || start.starts_with(b"\xFF\xD8")
}
