//! What a document leaves out of its file. No message holds text from the file.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What the content of a file leaves out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, thiserror::Error)]
pub enum Omission {
    #[error(
        "The workbook is too large to read whole, so a sheet that ends in [cut] has more. Ask for that sheet as a part."
    )]
    LaterCells { first_sheet: usize },
    #[error("The sheet is too long to read at once. It goes on in the part \"#{sheet}/rows {row}-\".")]
    LaterRows { sheet: usize, row: u32 },
    #[error("The workbook's pictures are not shown.")]
    UnreachablePictures,
    #[error("The pictures are not shown. Each is shown when asked for as a part, such as \"picture 1\".")]
    Pictures,
    #[error("Some charts are not shown.")]
    Charts,
    #[error("The typed data labels or bubble sizes of some charts are not read.")]
    ChartDetails,
    #[error("Some embedded files are not read.")]
    EmbeddedFiles,
    #[error(
        "Some colours, strike-outs and number formats that come from conditional formatting are not applied."
    )]
    ConditionalFormats,
    #[error("The state of some form controls, such as list boxes, is not read.")]
    Controls,
    #[error("Some arrows are left out, because it is unclear what they join.")]
    UnclearArrows,
    #[error("Some of the workbook's comments, shapes or form controls are damaged, and left out.")]
    DamagedParts,
    #[error("A ring is drawn on some text, and it is unclear which words it chooses.")]
    LooseRings,
    #[error("Of an Excel 95 file, shapes, pictures and form controls are not read.")]
    Excel95Shapes,
    #[error("Of an .xls file, ActiveX controls and embedded files are not read.")]
    XlsObjects,
    #[error("It has no such part.")]
    NoSuchPart,
    #[error("Nothing that was read holds the keyword.")]
    NoMatch,
    #[error("In an archive, the keyword is looked for in the entries' names only.")]
    KeywordInNamesOnly,
    #[error("The entries are only listed. Each is read when asked for as a part.")]
    Entries,
    #[error("The entries are protected by a password, so they are only listed.")]
    LockedEntries,
    #[error("Some of the archive's entries share a name. Only the last of each name is listed and read.")]
    RepeatedNames,
    #[error("The mail's attachments are only named. Each is read when asked for as a part.")]
    Attachments,
    #[error("Pictures or frames that the page takes from other files are not shown.")]
    LinkedContent,
    #[error("Of an RTF file, pictures, drawings, equations, form fields and embedded files are not read.")]
    RtfObjects,
    #[error(
        "This is the XML source of an Office file, so text that its styles strike out or hide looks current."
    )]
    OfficeXml,
    #[error("The image is long, so it comes in {count} overlapping pieces. These are not shown: {missing}.")]
    Pieces { count: usize, missing: Numbers },
    #[error(
        "Some bytes are not valid in this encoding and stand as U+FFFD. get_file takes another encoding."
    )]
    InvalidBytes,
    #[error("Some of the document is damaged or too large, and is left out.")]
    Incomplete,
    #[error("Some lines or arrows are not attached to shapes, so what they join is not known.")]
    LooseArrows,
    #[error(
        "Shapes are drawn over some text or table, and it is unclear what they ring, strike, cover or mark."
    )]
    DrawnOver,
    #[error("Some content is not understood, such as ink, a 3D model or a linked picture, and is left out.")]
    UnknownContent,
    #[error("Some of what the embedded files hold, such as their pictures, is not read.")]
    PartOfEmbeddedFiles,
    #[error("The pictures in the diagram are not shown.")]
    PicturesInDiagram,
    #[error("Of a Word 95 file only the characters are read: struck-out and deleted text looks current.")]
    Word95,
    #[error("Of a .ppt file, struck-out text looks current.")]
    PptStyles,
    #[error("A table's style strikes out or hides some of its text, which looks current here.")]
    TableStyle,
    #[error("These pages hold pictures and no text, as in a scan: {0}.")]
    ScannedPages(Numbers),
    #[error("These pages hold pictures or drawings, of which only the labels that are text are read: {0}.")]
    IllustratedPages(Numbers),
    #[error("Some text cannot be decoded and stands as U+FFFD, on these pages: {0}.")]
    UndecodablePages(Numbers),
    #[error("These pages are damaged or too dense, so their content may be missing or wrong: {0}.")]
    DamagedPages(Numbers),
    #[error("The file is damaged or cut short, so pages may be missing, outdated or wrongly numbered.")]
    DamagedPdf,
    #[error("These pages are scans, whose text was recognised by a program and may be wrong: {0}.")]
    RecognisedPages(Numbers),
    #[error(
        "The file lacks a font, so text is missing or garbled in the picture. Read these pages as text: {0}."
    )]
    MissingFonts(Numbers),
    #[error("The pictures of these pages did not fit, and are shown when asked for: {0}.")]
    LaterPagePictures(Numbers),
    #[error("The file is too long to read at once. These pages are read when asked for as a part: {0}.")]
    LaterPages(Numbers),
}

impl Omission {
    /// `omission` of these pages, if there are any.
    pub fn of_pages(pages: Vec<usize>, omission: fn(Numbers) -> Self) -> Option<Self> {
        (!pages.is_empty()).then(|| omission(Numbers(pages)))
    }

    /// The `part` that shows what is left out, or the first of it.
    pub fn part(&self) -> Option<String> {
        match self {
            Self::LaterPages(pages) | Self::MissingFonts(pages) => Some(pages.to_string()),
            Self::LaterPagePictures(pages) => Some(format!("picture of pages {pages}")),
            Self::ScannedPages(pages)
            | Self::RecognisedPages(pages)
            | Self::IllustratedPages(pages)
            | Self::UndecodablePages(pages) => Some(format!("picture of page {}", pages.0.first()?)),
            Self::LaterCells { first_sheet } => Some(format!("#{first_sheet}")),
            Self::LaterRows { sheet, row } => Some(format!("#{sheet}/rows {row}-")),
            Self::Pictures => Some("picture 1".into()),
            _ => None,
        }
    }
}

/// Numbers in rising order, written as `1-3,7`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Numbers(pub Vec<usize>);

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        });
        f.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}
