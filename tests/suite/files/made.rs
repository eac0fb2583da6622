//! Small files of each format, written by hand so that no reader checks its own writer. The benchmark makes large ones.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use hayro_interpret::font::StandardFont;
use image::{DynamicImage, ImageFormat};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

pub fn zip<N: ToString, B: AsRef<[u8]>>(entries: impl IntoIterator<Item = (N, B)>) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive
            .start_file(name.to_string(), SimpleFileOptions::default().compression_level(Some(3)))
            .unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Bytes that do not compress, the same on every run.
pub fn noise(count: usize) -> Vec<u8> {
    let step = |state: &u64| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407));
    std::iter::successors(Some(1), step).map(|state| (state >> 56) as u8).take(count).collect()
}

pub fn root(name: &str, content: &str) -> Vec<u8> {
    let namespaces = [
        ("w", "wordprocessingml/2006/main"),
        ("p", "presentationml/2006/main"),
        ("a", "drawingml/2006/main"),
        ("r", "officeDocument/2006/relationships"),
        ("wp", "drawingml/2006/wordprocessingDrawing"),
        ("pic", "drawingml/2006/picture"),
        ("m", "officeDocument/2006/math"),
        ("dgm", "drawingml/2006/diagram"),
        ("c", "drawingml/2006/chart"),
    ];
    let declared = namespaces.map(|(prefix, path)| format!(r#" xmlns:{prefix}="{SCHEMAS}/{path}""#)).concat();
    format!("<{name}{declared}>{content}</{}>", name.split(' ').next().unwrap()).into_bytes()
}

/// Each link's id is its target.
fn links<T: AsRef<str>>(targets: impl IntoIterator<Item = (&'static str, T)>) -> Vec<u8> {
    let link = |(kind, target): (&str, T)| {
        let target = target.as_ref();
        format!(
            r#"<Relationship Id="{target}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
        )
    };
    let links: String = targets.into_iter().map(link).collect();
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#)
        .into_bytes()
}

fn package(main: &str, main_type: &str, mut parts: Vec<(String, Vec<u8>)>) -> Vec<u8> {
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/><Default Extension="png" ContentType="image/png"/><Override PartName="/{main}" ContentType="application/vnd.openxmlformats-officedocument.{main_type}.main+xml"/></Types>"#
    );
    parts.push(("[Content_Types].xml".into(), types.into_bytes()));
    parts.push(("_rels/.rels".into(), links([("officeDocument", main)])));
    zip(parts)
}

/// A Word document. Its styles `H1` and `H2` are numbered headings, and `Gone` is struck out.
#[derive(Default)]
pub struct Word {
    pub body: String,
    pub comments: String,
    pub pictures: Vec<Vec<u8>>,
    /// More definitions of lists.
    pub numbering: String,
    /// More parts, each with the kind of its link and its name.
    pub parts: Vec<(&'static str, &'static str, Vec<u8>)>,
}

impl Word {
    pub fn run(font: &str, text: &str) -> String {
        format!(r#"<w:r><w:rPr>{font}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#)
    }

    pub fn paragraph(style: &str, text: &str) -> String {
        format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{}</w:p>"#, Self::run("", text))
    }

    /// A cell `^` continues the one above it.
    pub fn table(rows: &[&[&str]]) -> String {
        let cell = |text: &&str| match *text {
            "^" => "<w:tc><w:tcPr><w:vMerge/></w:tcPr><w:p/></w:tc>".to_owned(),
            _ => format!(
                r#"<w:tc><w:tcPr><w:vMerge w:val="restart"/></w:tcPr>{}</w:tc>"#,
                Self::paragraph("", text)
            ),
        };
        let row = |cells: &&[&str]| format!("<w:tr>{}</w:tr>", cells.iter().map(cell).collect::<String>());
        format!("<w:tbl>{}</w:tbl>", rows.iter().map(row).collect::<String>())
    }

    pub fn picture(index: usize) -> String {
        format!(
            r#"<w:p><w:r><w:drawing><wp:inline><wp:extent cx="9" cy="9"/><wp:docPr id="1" name="p"/><a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="media/{index}.png"/></pic:blipFill></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"#
        )
    }

    pub fn bytes(self) -> Vec<u8> {
        let heading = |level: u8| {
            let list = format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>"#);
            format!(
                r#"<w:style w:type="paragraph" w:styleId="H{}"><w:pPr>{list}<w:outlineLvl w:val="{level}"/></w:pPr></w:style>"#,
                level + 1
            )
        };
        let gone = r#"<w:style w:type="paragraph" w:styleId="Gone"><w:rPr><w:dstrike/></w:rPr></w:style>"#;
        let level = |(level, pattern)| {
            format!(
                r#"<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="{pattern}"/></w:lvl>"#
            )
        };
        let numbering = format!(
            r#"<w:abstractNum w:abstractNumId="0">{}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"#,
            [(0, "%1."), (1, "%1.%2")].map(level).concat()
        );
        let media: Vec<_> = (0..self.pictures.len()).map(|index| format!("media/{index}.png")).collect();
        let own = ["styles", "numbering", "comments"].map(|kind| (kind, format!("{kind}.xml")));
        let own = own.into_iter().chain(self.parts.iter().map(|(kind, name, _)| (*kind, name.to_string())));
        let mut parts = vec![
            ("word/document.xml".into(), root("w:document", &format!("<w:body>{}</w:body>", self.body))),
            ("word/styles.xml".into(), root("w:styles", &(heading(0) + &heading(1) + gone))),
            ("word/numbering.xml".into(), root("w:numbering", &(numbering + &self.numbering))),
            ("word/comments.xml".into(), root("w:comments", &self.comments)),
            (
                "word/_rels/document.xml.rels".into(),
                links(own.chain(media.iter().map(|name| ("image", name.clone())))),
            ),
        ];
        parts.extend(media.iter().map(|name| format!("word/{name}")).zip(self.pictures));
        parts.extend(self.parts.into_iter().map(|(_, name, bytes)| (format!("word/{name}"), bytes)));
        package("word/document.xml", "wordprocessingml.document", parts)
    }
}

#[derive(Clone, Default)]
pub struct Slide {
    pub shapes: String,
    pub notes: &'static str,
    pub is_hidden: bool,
    /// More parts, each with the kind of its link and its name.
    pub parts: Vec<(&'static str, &'static str, Vec<u8>)>,
}

impl Slide {
    /// `role` is empty, or a placeholder's such as `title`. `font` holds the run's attributes.
    pub fn shape(id: usize, role: &str, font: &str, text: &str) -> String {
        let role = if role.is_empty() { String::new() } else { format!(r#"<p:ph type="{role}"/>"#) };
        format!(
            r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name=""/><p:nvPr>{role}</p:nvPr></p:nvSpPr><p:spPr/><p:txBody><a:p><a:r><a:rPr {font}/><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"#
        )
    }

    /// `head` is the end that has the arrowhead: `headEnd` at the start, or `tailEnd`.
    pub fn arrow(from: usize, to: usize, head: &str) -> String {
        format!(
            r#"<p:cxnSp><p:nvCxnSpPr><p:cNvPr id="99" name=""/><p:cNvCxnSpPr><a:stCxn id="{from}"/><a:endCxn id="{to}"/></p:cNvCxnSpPr></p:nvCxnSpPr><p:spPr><a:ln><a:{head} type="triangle"/></a:ln></p:spPr></p:cxnSp>"#
        )
    }
}

pub fn deck(slides: &[Slide]) -> Vec<u8> {
    let tree = |shapes: &str| format!("<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>");
    let targets: Vec<_> = (0..slides.len()).map(|index| format!("slides/{index}.xml")).collect();
    let ids: String = targets
        .iter()
        .zip(256..)
        .map(|(target, id)| format!(r#"<p:sldId id="{id}" r:id="{target}"/>"#))
        .collect();
    let mut parts = vec![
        (
            "ppt/presentation.xml".into(),
            root(
                "p:presentation",
                &format!(r#"<p:sldIdLst>{ids}</p:sldIdLst><p:sldSz cx="9144000" cy="6858000"/>"#),
            ),
        ),
        ("ppt/_rels/presentation.xml.rels".into(), links(targets.iter().map(|target| ("slide", target)))),
    ];
    for (index, slide) in slides.iter().enumerate() {
        let name = if slide.is_hidden { r#"p:sld show="0""# } else { "p:sld" };
        parts.push((format!("ppt/slides/{index}.xml"), root(name, &tree(&slide.shapes))));
        let more = slide.parts.iter().map(|(kind, name, _)| (*kind, name.to_string()));
        parts.push((
            format!("ppt/slides/_rels/{index}.xml.rels"),
            links(more.chain([("notesSlide", format!("../notes/{index}.xml"))])),
        ));
        parts
            .extend(slide.parts.iter().map(|(_, name, bytes)| (format!("ppt/slides/{name}"), bytes.clone())));
        parts.push((
            format!("ppt/notes/{index}.xml"),
            root("p:notes", &tree(&Slide::shape(1, "body", "", slide.notes))),
        ));
    }
    package("ppt/presentation.xml", "presentationml.presentation", parts)
}

/// A page of a PDF. It can use these fonts: `/J`, Japanese and not embedded; `/E`, the same embedded with no map to
/// Unicode; `/L`, Latin; `/R`, in which ABC are two radicals and a ligature; and `/U`, whose glyphs have no meaning.
#[derive(Clone, Default)]
pub struct Page {
    pub drawing: String,
    pub annotations: String,
}

impl Page {
    pub const SCAN: &str = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q ";

    pub fn of(drawing: impl Into<String>) -> Self {
        Self { drawing: drawing.into(), ..Self::default() }
    }

    pub fn hex(text: &str) -> String {
        text.encode_utf16().map(|unit| format!("{unit:04X}")).collect()
    }

    /// Each character is `size` wide.
    pub fn text(x: u32, y: u32, size: u32, text: &str) -> String {
        format!("BT /J {size} Tf {x} {y} Td <{}> Tj ET ", Self::hex(text))
    }

    pub fn line(from: (u32, u32), to: (u32, u32)) -> String {
        format!("{} {} m {} {} l S ", from.0, from.1, to.0, to.1)
    }
}

pub fn pdf(pages: &[Page]) -> Vec<u8> {
    pdf_sharing(pages, "", "")
}

/// Every page starts with the one stream `letterhead`, and may draw `form`, object 10, by `/Form Do`.
/// The first page is object 11, its own drawing 12, and so on.
pub fn pdf_sharing(pages: &[Page], letterhead: &str, form: &str) -> Vec<u8> {
    let font = |name: &str, encoding: &str, ordering: &str, file: &str| {
        let descriptor = format!("<< /Type /FontDescriptor /FontName /{name} /Flags 4 {file} >>");
        let glyphs = format!("/CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) /Supplement 2 >>");
        let inner = format!(
            "<< /Type /Font /Subtype /CIDFontType0 /BaseFont /{name} {glyphs} /FontDescriptor {descriptor} >>"
        );
        format!(
            "<< /Type /Font /Subtype /Type0 /BaseFont /{name} /Encoding /{encoding} /DescendantFonts [{inner}] >>"
        )
    };
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 11 + 2 * index)).collect();
    let mut objects = Vec::from(
        [
            "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
            format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
            font("HeiseiMin-W3", "UniJIS-UCS2-H", "Japan1", ""),
            "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
            font("Private", "Identity-H", "Identity", ""),
font("ABCDEF+Hira", "Identity-H", "Japan1", "/FontFile3 8 0 R"),
"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [65 /uni2F47 /uni2ED1 /fi] >> >>".to_owned(),
        ]
        .map(String::into_bytes),
    );
    let is_embedded = pages.iter().any(|page| page.drawing.contains("/E "));
    let (outlines, _) = StandardFont::Helvetica.get_font_data();
    objects.push(stream("/Subtype /CIDFontType0C", if is_embedded { (*outlines).as_ref() } else { &[] }));
    objects.push(stream("", letterhead.as_bytes()));
    objects.push(stream("/Subtype /Form /BBox [0 0 595 842]", form.as_bytes()));
    for Page { drawing, annotations } in pages {
        let resources = "/MediaBox [0 0 595 842] /Resources << /Font << /J 3 0 R /L 4 0 R /U 5 0 R /E 6 0 R /R 7 0 R >> \
                         /XObject << /Form 10 0 R >> /ExtGState << /Clear << /ca 0 >> /Half << /ca 0.5 >> >> >>";
        let contents = objects.len() + 2;
        objects.push(
            format!(
                "<< /Type /Page /Parent 2 0 R {resources} /Contents [9 0 R {contents} 0 R] /Annots [{annotations}] >>"
            )
            .into_bytes(),
        );
        objects.push(stream("", drawing.as_bytes()));
    }
    let (mut file, mut offsets) = (b"%PDF-1.4\n".to_vec(), String::from("0000000000 65535 f \n"));
    for (object, number) in objects.iter().zip(1..) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 1, file.len());
    file.extend(
        format!(
            "xref\n0 {size}\n{offsets}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
        )
        .bytes(),
    );
    file
}

fn stream(entries: &str, bytes: &[u8]) -> Vec<u8> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(3));
    packer.write_all(bytes).unwrap();
    let packed = packer.finish().unwrap();
    let head = format!("<< {entries} /Filter /FlateDecode /Length {} >>\nstream\n", packed.len());
    [head.as_bytes(), &packed, b"\nendstream"].concat()
}
