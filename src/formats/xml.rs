//! Reading XML attributes.

use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;

pub(super) fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
