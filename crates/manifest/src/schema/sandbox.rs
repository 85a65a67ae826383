//! `sandbox`, and its templates.

use remit_syntax::Node;

use super::values::{DOCKERFILES, LOOSE_PATH, NON_BLANK, SLUG};
use crate::{
    Code, Format,
    checker::{
        Checker, Place,
        shape::{CURRENT, Object, Others, Shape, Vocabulary, described, key},
    },
    codes::{CONFLICTING_KEYS, INVALID_NAME, MISSING_KEY, UNUSED_KEY},
    load::TEMPLATE_KEYS,
};

/// Every session should start from the same image. `:latest` is a warning.
const UNPINNED_IMAGE: Code = Code("unpinned-image");
/// `sandbox.default` is `default`, for Kortix's own template, or the slug of one of yours.
const UNKNOWN_TEMPLATE: Code = Code("unknown-template");

const LONGEST_SLUG: usize = 64;

pub(super) const SANDBOX: Shape = Shape::Then(&Shape::Object(&SETTINGS), refuse_template_keys);

const SETTINGS: Object = Object {
    noun: "`sandbox`",
    others: Others::Ignored,
    keys: &[&[
        key(
            "templates",
            Shape::Then(&TEMPLATES, |checker, templates| checker.unique(templates, "slug")),
            "The kinds of machine that agents can run on.",
        )
        .nullable(),
        key("default", Shape::Then(&NON_BLANK, check_default), "The template for agents that name none.")
            .naming(Vocabulary::Templates),
    ]],
};

const TEMPLATES: Shape = Shape::List(&Shape::Then(&Shape::Object(&TEMPLATE), check_source));

const TEMPLATE: Object = Object {
    noun: "a sandbox template",
    others: Others::Ignored,
    keys: &[&[
        key("slug", Shape::Then(&SLUG, check_slug), "The template's name.").required(),
        key("name", Shape::Text, "Its name as people see it.").nullable(),
        key("image", described(&Shape::Text), "A container image, with a tag or a digest."),
        key("dockerfile", described(&Shape::Text), "A Dockerfile to build, in place of `image`.").naming(DOCKERFILES),
        key("entrypoint", Shape::Text, "The command that the container starts with.").nullable(),
        key("cpu", Shape::Bounded(1, 32), "Processor cores."),
        key("memory", Shape::Bounded(1, 128), "Memory, in GiB."),
        key("disk", Shape::Bounded(1, 500), "Disk, in GiB."),
        key("container_runtime", Shape::Bool, "Lets sessions run containers."),
        key("gpu", Shape::Unused, ""),
        key("residential_proxy", Shape::Custom(&Shape::Any, check_proxy), "").only(CURRENT),
    ]],
};

const PROXY: Object = Object {
    noun: "`residential_proxy`",
    others: Others::Warned,
    keys: &[&[key(
        "country",
        Shape::Rule("two letters, such as `DE`", |node| {
            node.trimmed()
                .is_some_and(|code| code.len() == 2 && code.bytes().all(|letter| letter.is_ascii_alphabetic()))
        }),
        "The country that requests come from.",
    )]],
};

fn refuse_template_keys(checker: &mut Checker, sandbox: &Place) {
    if let Some(first) = sandbox.entries().find(|entry| TEMPLATE_KEYS.contains(&entry.name())) {
        let place = first.on_key().reported_as(sandbox);
        checker.gone_at(
            &place,
            first.name(),
            "It belongs to a template: an entry of `sandbox.templates`, with a `slug`.",
        );
    }
}

fn check_default(checker: &mut Checker, place: &Place) {
    let name = place.node.trimmed().unwrap_or_default();
    let slugs = || place.holder().items_of("templates").iter().filter_map(|template| template.get("slug")?.trimmed());
    if name != "default" && !slugs().any(|slug| slug == name) {
        let guess = checker.guess(place, name, &mut slugs());
        checker
            .error(UNKNOWN_TEMPLATE, place, format!("No entry of `sandbox.templates` has the slug `{name}`."))
            .suggest(guess);
    }
}

fn check_slug(checker: &mut Checker, place: &Place) {
    match place.node.trimmed().unwrap_or_default() {
        "default" => {
            _ = checker.error(
                INVALID_NAME,
                place,
                "The slug `default` is kept for Kortix's own template. Choose another.".into(),
            )
        }
        slug if slug.len() > LONGEST_SLUG => {
            checker.warning(INVALID_NAME, place, "Keep a template's slug to 64 characters.".into());
        }
        _ => {}
    }
}

fn check_source(checker: &mut Checker, template: &Place) {
    let given = |key| template.get(key).filter(|place| place.node.non_blank().is_some());
    let (image, dockerfile) = (given("image"), given("dockerfile"));
    if image.is_some() && dockerfile.is_some() {
        checker.error(
            CONFLICTING_KEYS,
            template,
            "A template has `image` or `dockerfile`, not both. Remove one.".into(),
        );
    } else if image.is_none() && dockerfile.is_none() && checker.format != Format::Current {
        checker.error(MISSING_KEY, template, "A template needs an `image` or a `dockerfile`.".into());
    }
    if let Some(dockerfile) = dockerfile {
        checker.check(&dockerfile, &LOOSE_PATH);
    }
    let Some(image) = image else { return };
    let name = image.node.trimmed().unwrap_or_default();
    if name.ends_with(":latest") {
        checker.warning(UNPINNED_IMAGE, &image, "`:latest` can change at any time. Name a version or a digest.".into());
    } else if !name.contains([':', '@']) {
        checker.error(UNPINNED_IMAGE, &image, "An image needs a tag or a digest, as in `ubuntu:24.04`.".into());
    }
}

fn check_proxy(checker: &mut Checker, place: &Place) {
    checker.check(place, &Shape::OrMap(&Shape::Bool, &Shape::Object(&PROXY)));
    if place.node.is_map() || Node::as_bool(place.node) == Some(true) {
        checker.warning(
            UNUSED_KEY,
            &place.on_key(),
            "Kortix accepts `residential_proxy` only with a warning. Do not rely on it.".into(),
        );
    }
}
