//! The Dockerfiles of sandbox templates.

use crate::table::Frame;

pub(crate) const DOCKERFILE: Frame = Frame::project(
    "./D",
    "=== agents/main.md\n=== kortix.yaml\n<head><agents>sandbox: {templates: [{slug: a, dockerfile: ./D}]}\n=== D\n§\n",
);

#[test]
fn the_build_context_is_empty() {
    DOCKERFILE.check(r#"
        123c | COPY . /app | E . (dockerfile-build-context)
        c | ␠copy a b ;; ADD ["a b", "c"] ;; COPY --chown=a a b ;; COPY https://a b ;; ADD https://a b c ;; COPY \↵# note↵↵ a \␍↵ b ;; ␂COPY a b ;; COPY␉a␉b | E .
        c | COPY --from=build a b ;; COPY a ;; COPY "a b" ;; COPY ["a b"] ;; COPY --link a ;; # COPY a b ;; RUN echo \↵COPY a b ;; COPY <<A /a↵COPY a b↵A | ok
        c | ADD HTTPS://a b ;; ADD ftp://a git://a git@a:b /c ;; ADD ["http://a", "b"] ;; COPY --from=a ["a", "b"] | ok
        c | ⟨RUN echo of a long line↵×100000⟩COPY a b | R . (limit-exceeded)
        c | COPY <<A /a↵text↵A↵COPY a b ;; A↵RUN echo $((1<<A))↵COPY a b | E .
    "#);
}

#[test]
fn a_line_may_not_end_by_opening_a_heredoc() {
    DOCKERFILE.check(r#"
        123c | RUN <<EOF↵ls↵EOF | E . (dockerfile-heredoc)
        c | RUN cat <<-'A_1' ␠↵COPY a b↵␉A_1 ;; RUN cat <<"A" \↵ > a↵A | E . (dockerfile-heredoc), no dockerfile-build-context
        c | RUN cat <<A > a↵RUN <<B↵A ;; RUN echo $((1<<2)) ;; RUN a \↵ <<A↵A ;; RUN cat << A ;; COPY <<A <<B /a↵B↵A⟨↵COPY a b×5000⟩↵B ;; RUN a <<A b↵A↵RUN a <<A b↵COPY a b↵A | ok
    "#);
}

#[test]
fn the_last_base_has_apt() {
    DOCKERFILE.check(r#"
        123c | FROM alpine | W . (dockerfile-base-without-apt)
        c | from Node:20-ALPINE3.19 ;; FROM a/b/wolfi-base ;; FROM my-fedora:1 ;; FROM a:b.rhel ;; FROM --platform=a scratch ;; FROM alpine AS a↵FROM a as B↵FROM debian↵FROM b | W .
        c | FROM ubuntu ;; FROM alpine↵FROM debian ;; FROM alpine:$V ;; FROM alpinex ;; FROM a-alpine-b ;; FROM a:xalpine ;; FROM a:alpinex ;; FROM alpine/git ;; FROM host:5000/alpine | ok
        c | FROM debian AS alpine↵FROM alpine ;; FROM a AS b↵FROM b AS a ;; FROM | ok
    "#);
}
