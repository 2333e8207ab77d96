//! The names in SVG and MathML that keep capitals or have a namespace:
//! <https://html.spec.whatwg.org/multipage/parsing.html#adjust-svg-attributes>.
//!
//! Each function takes a name in lower case.

use crate::syntax::Namespace;
use crate::tree::Space;

/// The true spelling of an element's name, if it has capitals.
pub(crate) fn adjusted_element(name: &str, space: Space) -> Option<&'static str> {
    (space == Space::Svg).then(|| SVG_ELEMENTS.get(name).copied())?
}

/// The true spelling of an attribute's name, if it has capitals.
pub(crate) fn adjusted_attribute(name: &str, space: Space) -> Option<&'static str> {
    match space {
        Space::Svg if name.len() >= "refX".len() => SVG_ATTRIBUTES.get(name).copied(),
        Space::MathMl if name == "definitionurl" => Some("definitionURL"),
        _ => None,
    }
}

/// The namespace that the parser gives this attribute on an SVG or MathML element.
pub(crate) fn attribute_namespace(name: &str) -> Option<Namespace<'static>> {
    match name {
        "xlink:actuate" | "xlink:arcrole" | "xlink:href" | "xlink:role" | "xlink:show"
        | "xlink:title" | "xlink:type" => Some(Namespace::XLink),
        "xml:lang" | "xml:space" => Some(Namespace::Xml),
        "xmlns" | "xmlns:xlink" => Some(Namespace::Xmlns),
        _ => None,
    }
}

#[rustfmt::skip]
static SVG_ELEMENTS: phf::Map<&'static str, &'static str> = phf::phf_map! {
    "altglyph" => "altGlyph", "altglyphdef" => "altGlyphDef", "altglyphitem" => "altGlyphItem",
    "animatecolor" => "animateColor", "animatemotion" => "animateMotion",
    "animatetransform" => "animateTransform", "clippath" => "clipPath", "feblend" => "feBlend",
    "fecolormatrix" => "feColorMatrix", "fecomponenttransfer" => "feComponentTransfer",
    "fecomposite" => "feComposite", "feconvolvematrix" => "feConvolveMatrix",
    "fediffuselighting" => "feDiffuseLighting", "fedisplacementmap" => "feDisplacementMap",
    "fedistantlight" => "feDistantLight", "fedropshadow" => "feDropShadow", "feflood" => "feFlood",
    "fefunca" => "feFuncA", "fefuncb" => "feFuncB", "fefuncg" => "feFuncG", "fefuncr" => "feFuncR",
    "fegaussianblur" => "feGaussianBlur", "feimage" => "feImage", "femerge" => "feMerge",
    "femergenode" => "feMergeNode", "femorphology" => "feMorphology", "feoffset" => "feOffset",
    "fepointlight" => "fePointLight", "fespecularlighting" => "feSpecularLighting",
    "fespotlight" => "feSpotLight", "fetile" => "feTile", "feturbulence" => "feTurbulence",
    "foreignobject" => "foreignObject", "glyphref" => "glyphRef",
    "lineargradient" => "linearGradient", "radialgradient" => "radialGradient",
    "textpath" => "textPath",
};

#[rustfmt::skip]
static SVG_ATTRIBUTES: phf::Map<&'static str, &'static str> = phf::phf_map! {
    "attributename" => "attributeName", "attributetype" => "attributeType",
    "basefrequency" => "baseFrequency", "baseprofile" => "baseProfile", "calcmode" => "calcMode",
    "clippathunits" => "clipPathUnits", "diffuseconstant" => "diffuseConstant",
    "edgemode" => "edgeMode", "filterunits" => "filterUnits", "glyphref" => "glyphRef",
    "gradienttransform" => "gradientTransform", "gradientunits" => "gradientUnits",
    "kernelmatrix" => "kernelMatrix", "kernelunitlength" => "kernelUnitLength",
    "keypoints" => "keyPoints", "keysplines" => "keySplines", "keytimes" => "keyTimes",
    "lengthadjust" => "lengthAdjust", "limitingconeangle" => "limitingConeAngle",
    "markerheight" => "markerHeight", "markerunits" => "markerUnits",
    "markerwidth" => "markerWidth", "maskcontentunits" => "maskContentUnits",
    "maskunits" => "maskUnits", "numoctaves" => "numOctaves", "pathlength" => "pathLength",
    "patterncontentunits" => "patternContentUnits", "patterntransform" => "patternTransform",
    "patternunits" => "patternUnits", "pointsatx" => "pointsAtX", "pointsaty" => "pointsAtY",
    "pointsatz" => "pointsAtZ", "preservealpha" => "preserveAlpha",
    "preserveaspectratio" => "preserveAspectRatio", "primitiveunits" => "primitiveUnits",
    "refx" => "refX", "refy" => "refY", "repeatcount" => "repeatCount", "repeatdur" => "repeatDur",
    "requiredextensions" => "requiredExtensions", "requiredfeatures" => "requiredFeatures",
    "specularconstant" => "specularConstant", "specularexponent" => "specularExponent",
    "spreadmethod" => "spreadMethod", "startoffset" => "startOffset",
    "stddeviation" => "stdDeviation", "stitchtiles" => "stitchTiles",
    "surfacescale" => "surfaceScale", "systemlanguage" => "systemLanguage",
    "tablevalues" => "tableValues", "targetx" => "targetX", "targety" => "targetY",
    "textlength" => "textLength", "viewbox" => "viewBox", "viewtarget" => "viewTarget",
    "xchannelselector" => "xChannelSelector", "ychannelselector" => "yChannelSelector",
    "zoomandpan" => "zoomAndPan",
};
