//! The subjects that class names and stock phrases touch on, as inputs to the fitted model.
//!
//! Unlike a [hint](super::hints), a topic decides nothing by itself: fitting finds what it is worth.

use crate::syntax::Tag;

/// Defines a list of topic names, and a function from a lower-case word to its topic's bit.
macro_rules! topics {
    ($(#[$doc:meta])* $names:ident, $of:ident: $($name:ident = $($word:literal)|+,)*) => {
        pub(super) const $names: &[&str] = &[$(stringify!($name),)*];

        $(#[$doc])*
        #[inline]
        pub(super) fn $of(word: &[u8]) -> u64 {
            #[allow(non_camel_case_types)]
            enum Topic { $($name,)* }
            match word {
                $($($word)|+ => 1 << Topic::$name as u32,)*
                _ => 0,
            }
        }
    };
}

topics! {
    /// The topic of one word of a class, an id, a role or an `itemprop`.
    MARKUP_TOPICS, of_markup_word:
    navigation = b"nav" | b"navbar" | b"navigation" | b"menu" | b"submenu" | b"megamenu" | b"dropdown",
    footer = b"footer" | b"contentinfo" | b"copyright" | b"legal" | b"disclaimer",
    header = b"header" | b"masthead" | b"topbar" | b"announcement",
    sidebar = b"sidebar" | b"aside" | b"rail" | b"widget" | b"complementary",
    related = b"related" | b"recommended" | b"recommendations" | b"similar" | b"popular" | b"recent"
        | b"recently" | b"upsell" | b"upsells" | b"trending" | b"latest" | b"more",
    consent = b"cookie" | b"cookies" | b"consent" | b"gdpr",
    sharing = b"share" | b"sharing" | b"social" | b"follow",
    advertising = b"ad" | b"ads" | b"advert" | b"advertisement" | b"sponsor" | b"promo" | b"banner",
    signup = b"newsletter" | b"subscribe" | b"signup" | b"cta" | b"login" | b"contact",
    dialog = b"modal" | b"popup" | b"dialog" | b"drawer" | b"overlay" | b"tooltip" | b"popover",
    control = b"btn" | b"button" | b"buttons" | b"actions" | b"toolbar" | b"controls" | b"vote",
    wayfinding = b"breadcrumb" | b"breadcrumbs" | b"pagination" | b"pager" | b"toc",
    date = b"date" | b"time" | b"meta" | b"timestamp" | b"published",
    product = b"product" | b"products" | b"pdp" | b"sku",
    price = b"price" | b"prices" | b"pricing" | b"money" | b"amount",
    description = b"description" | b"desc" | b"overview" | b"about" | b"intro" | b"seo",
    details = b"details" | b"detail" | b"feature" | b"features" | b"specs" | b"spec"
        | b"specifications" | b"specification" | b"benefits" | b"attributes",
    excerpt = b"excerpt" | b"summary" | b"teaser" | b"snippet" | b"preview",
    review = b"review" | b"reviews" | b"rating" | b"ratings" | b"stars",
    testimonial = b"testimonial" | b"testimonials",
    card = b"card" | b"cards" | b"tile" | b"item",
    list = b"list" | b"listing" | b"results" | b"result" | b"archive" | b"feed" | b"loop",
    collection = b"collection" | b"collections" | b"category" | b"catalog" | b"plp",
    filter = b"filter" | b"filters" | b"facet" | b"facets" | b"sort" | b"refinement" | b"search",
    accordion = b"accordion" | b"faq" | b"faqs" | b"collapse" | b"collapsible" | b"toggle",
    tabs = b"tab" | b"tabs" | b"tabpanel" | b"panel",
    hero = b"hero" | b"jumbotron",
    carousel = b"carousel" | b"slider" | b"slide" | b"swiper" | b"slick" | b"gallery",
    post = b"post" | b"posts" | b"entry" | b"blog" | b"story" | b"news",
    thread = b"thread" | b"topic" | b"forum" | b"forums" | b"discussion" | b"question",
    message = b"message" | b"msg" | b"answer" | b"postbody" | b"postbit" | b"bb",
    comment = b"comment" | b"comments" | b"reply" | b"replies" | b"commtext",
    signature = b"signature" | b"sig",
    user = b"user" | b"username" | b"profile" | b"member" | b"avatar" | b"author" | b"byline" | b"bio",
    quote = b"quote" | b"blockquote",
    title = b"title" | b"heading" | b"headline" | b"name" | b"subtitle",
    cart = b"cart" | b"minicart" | b"checkout" | b"shipping" | b"delivery" | b"wishlist" | b"variant",
    documentation = b"docs" | b"doc" | b"documentation" | b"document" | b"api" | b"reference",
    rich_text = b"rte" | b"rich" | b"richtext" | b"wysiwyg" | b"prose" | b"editor" | b"markdown",
    content = b"content" | b"body",
    main = b"main",
    article = b"article",
    section = b"section",
    form = b"form",
    caption = b"caption" | b"figure" | b"figcaption" | b"credit",
    small_screen = b"mobile",
    tags = b"tags" | b"tag" | b"badge" | b"label",
}

/// The topic of an element's name, which counts as if it were a class.
#[inline]
pub(super) fn of_tag(tag: Tag) -> u64 {
    match tag {
        Tag::Div | Tag::Span | Tag::A | Tag::P | Tag::Li | Tag::Body => 0,
        Tag::Details | Tag::Summary => of_markup_word(b"accordion"),
        _ => of_markup_word(tag.as_str().as_bytes()),
    }
}

topics! {
    /// The topic of one word of a passage. These are English, and say nothing in other languages.
    TEXT_TOPICS, of_text_word:
    consent = b"cookie" | b"cookies" | b"consent" | b"privacy",
    legal = b"copyright" | b"reserved" | b"terms" | b"trademark" | b"trademarks" | b"disclaimer"
        | b"affiliate" | b"commission",
    signup = b"subscribe" | b"newsletter" | b"email" | b"inbox" | b"unsubscribe",
    account = b"login" | b"log" | b"sign" | b"register" | b"password" | b"account",
    cart = b"cart" | b"checkout" | b"wishlist" | b"bag" | b"quantity" | b"stock" | b"sold" | b"add",
    shipping = b"shipping" | b"returns" | b"delivery" | b"orders" | b"refund",
    price = b"price" | b"sale" | b"regular" | b"off" | b"save",
    sharing = b"share" | b"facebook" | b"twitter" | b"linkedin" | b"instagram" | b"follow",
    forum = b"reply" | b"replies" | b"joined" | b"posts" | b"quote" | b"likes" | b"member"
        | b"messages" | b"reputation" | b"thread" | b"edited" | b"comments",
    related = b"related" | b"also" | b"similar" | b"recommended" | b"popular" | b"latest"
        | b"recent" | b"recently" | b"resources",
    onward = b"more" | b"view" | b"read" | b"next" | b"previous" | b"learn" | b"click" | b"shop",
    fault = b"javascript" | b"browser" | b"error" | b"loading" | b"sorry" | b"captcha",
    review = b"review" | b"reviews" | b"stars" | b"rating" | b"verified" | b"helpful" | b"rated",
    contact = b"contact" | b"call" | b"phone" | b"demo" | b"touch",
    filter = b"filter" | b"filters" | b"sort" | b"results",
    details = b"description" | b"details" | b"features" | b"specifications" | b"overview" | b"faq"
        | b"faqs" | b"questions",
    date = b"ago" | b"posted" | b"published" | b"updated" | b"am" | b"pm" | b"min",
    author = b"author" | b"she" | b"he" | b"writer" | b"editor",
    first_person = b"i" | b"my" | b"me",
    we = b"we" | b"our" | b"us",
    you = b"you" | b"your",
    function_word = b"the" | b"of" | b"and" | b"to" | b"a" | b"in" | b"is" | b"with" | b"for",
}

topics! {
    /// The topic of one word of the page's own URL.
    URL_TOPICS, of_url_word:
    article = b"blog" | b"blogs" | b"news" | b"article" | b"articles" | b"post" | b"guide" | b"how",
    product = b"product" | b"products" | b"p" | b"dp" | b"item",
    collection = b"collections" | b"collection" | b"category" | b"categories" | b"c" | b"cat" | b"shop",
    forum = b"forum" | b"forums" | b"thread" | b"threads" | b"t" | b"topic" | b"questions"
        | b"community" | b"discuss" | b"discussion" | b"viewtopic" | b"showthread",
    documentation = b"docs" | b"doc" | b"documentation" | b"reference" | b"api" | b"manual"
        | b"wiki" | b"developer" | b"tutorial",
    service = b"service" | b"services" | b"solutions" | b"consulting" | b"features" | b"pricing",
}

/// The topics of the runs of ASCII letters in `text`.
#[inline]
pub(super) fn of_words(text: &[u8], of_word: impl Fn(&[u8]) -> u64) -> u64 {
    let mut lowered = [0; 16];
    let words = text.split(|byte| !byte.is_ascii_alphabetic());
    words.filter(|word| (1..=16).contains(&word.len())).fold(0, |topics, word| {
        lowered.iter_mut().zip(word).for_each(|(to, from)| *to = from | 0x20);
        topics | of_word(&lowered[..word.len()])
    })
}
