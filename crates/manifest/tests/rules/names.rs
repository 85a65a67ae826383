//! Kortix's fixed lists of names, each in full.

use crate::{
    dockerfiles::DOCKERFILE,
    table::{AGENT, ROOT},
};

#[test]
fn permissions() {
    let project = "read write session.read session.start session.stop session.bindings.write members.read members.manage
        trigger.read trigger.create trigger.update trigger.delete trigger.fire gateway.logs.read gateway.spend.read
        gateway.budget.set usage.read agent.read agent.write skill.read skill.write command.read command.write file.read
        file.write settings.write sandbox.write model.read model.write gitops.read gitops.push gitops.merge gitops.ref.any
        gitops.ref.delete secret.read secret.write connector.read connector.write connector.connections.manage app.read
        app.write app.deploy app.admin review.read review.submit review.act artifact.read artifact.write artifact.manage
        artifact.public";
    AGENT.check_each(project, "23c | kortix_permissions: [project.¤, workspace.¤] | ok");

    let account = "account.read account.write billing.read audit.read member.read member.invite member.update
        member.remove member.super_admin.grant group.read group.create group.update group.delete group.members.manage
        policy.read policy.create policy.delete role.read role.create role.update role.delete token.read token.revoke
        token.personal.revoke capture.read_all capture.manage";
    AGENT.check_each(account, "c | kortix_permissions: [¤, workspace.¤] | ok");
    AGENT.check_each(
        account,
        "23 | kortix_permissions: [¤] ;; kortix_permissions: [workspace.¤] | E .kortix_permissions[0]",
    );

    let removed = "project.session.exec project.gateway.routing.edit project.schedule.read project.schedule.write
        project.webhook.read project.webhook.write channel.read channel.connect channel.send channel.disconnect";
    AGENT.check_each(removed, "23c | kortix_permissions: [¤] | E .kortix_permissions[0] (retired-name)");
    ROOT.check_each(removed, "1 | agents: [{name: a, kortix_permissions: [¤]}] | W agents[0].kortix_permissions[0]");
}

#[test]
fn skills_and_tools() {
    let managed =
        "cli apps computer connectors drives harness-refinement memory onboarding slack system teams artifacts
        calendar channel-memory chrome design evals genui goals humanoid program-agents ui user-memory";
    AGENT.check_each(managed, "3c | skills: [kortix-¤] | ok");

    let harness = "bash read write edit apply_patch glob grep list task question todowrite webfetch websearch skill lsp
        invalid execute plan_exit pty_";
    ROOT.check_each(harness, "23c | tools: {show: a.ts, ¤: a.ts} | E tools.¤ (invalid-name)");
    ROOT.check_each("web_search image_search scrape_webpage memory show image_gen", "2 | tools: {¤: kortix:¤} | ok");
}

#[test]
fn names_that_kortix_keeps() {
    let variables = "PORT PATH HOME PWD USER LOGNAME SHELL HOSTNAME TERM TMPDIR NODE_ENV NODE_OPTIONS LD_PRELOAD
        LD_LIBRARY_PATH SLACK_SIGNING_SECRET SLACK_BOT_TOKEN";
    ROOT.check_each(variables, "c | apps: {a: {env: {¤: a}}} | E apps.a.env.¤");

    let folders = "bin boot dev etc lib lib64 proc root run sbin sys usr var kortix";
    ROOT.check_each(
        folders,
        "c | apps: {a: {mounts: [{source: a, destination: /¤}]}} | E apps.a.mounts[0].destination",
    );

    let headers = "connection content-length host keep-alive proxy-authenticate proxy-authorization proxy-connection te
        trailer transfer-encoding upgrade";
    ROOT.check_each(
        headers,
        "c | connectors: [{slug: c, provider: mcp, url: u, headers: {¤: a}}] | E connectors[0].headers",
    );

    let slugs = "kortix_slack kortix_teams kortix_email kortix_telegram kortix_discord computer";
    ROOT.check_each(slugs, "c | connectors: [{slug: ¤, provider: mcp, url: u}] | E connectors[0].provider");

    let of_a_template = "image dockerfile slug cpu memory disk entrypoint context context_dir gpu";
    ROOT.check_each(of_a_template, "123 | sandbox: {¤: ~} | E sandbox");
}

#[test]
fn bases_without_apt() {
    let bases =
        "alpine amazonlinux archlinux busybox centos chainguard clearlinux distroless fedora gentoo mariner nixos
        opensuse oraclelinux photon rhel rockylinux scratch suse voidlinux wolfi";
    DOCKERFILE.check_each(bases, "c | FROM ¤ ;; FROM a:1-¤2 | W .");
}
