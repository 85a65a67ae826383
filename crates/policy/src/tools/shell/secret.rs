//! Whether a call shows a token or a password. In doubt it says so: that costs one prompt, and a miss puts the secret in
//! a file that is committed.

/// How the keys of well-known services start.
const KEY_PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- \
    xoxa- xoxs- xapp- AKIA ASIA AIza ya29 npm_ pypi- hf_ dop_v1_ shpat_ dckr_pat_ kortix_ eyJ";
/// How the name of a variable, option, header or field ends, if its value is a secret.
const SECRET_NAMES: &str = "token secret password passwd passphrase pass pwd apikey _key -key accesskey secretkey privatekey \
    credential credentials authorization auth cookie signature _pat";
/// Words that make a secret of a variable's value wherever they stand in its name, as in `TOKEN_PROD`.
const SECRET_WORDS: &str = "token secret password passwd pass pw apikey credentials";
/// What a password follows in SQL and in Redis.
const PASSWORD_LEADS: [&str; 4] = ["password '", "password \\'", "identified by ", "redis-cli auth "];
/// Options that make a program read a secret from its input.
const READS_SECRET: [&str; 3] = ["--password-stdin", "--with-token", "sudo -S"];
/// Programs that take a password after a short option, and the option.
const PASSWORD_OPTIONS: [(&str, &str); 5] = [
    ("htpasswd", "-b"),
    ("mysql mysqldump mysqladmin mariadb", "-p"),
    ("sshpass login mongo mongosh", "-p"),
    ("redis-cli", "-a"),
    ("zip unzip sqlcmd", "-P"),
];

/// Whether a shell line, URL or other input shows a token, a password or a private key. `$NAME` shows none.
pub fn holds_secret(text: &str) -> bool {
    let mut runs = text.split(|next: char| !next.is_ascii_alphanumeric() && !matches!(next, '_' | '-'));
    text.contains("PRIVATE KEY-----")
        || runs.any(|run| is_known_key(run) || is_random(run))
        || text.split(|next: char| !next.is_ascii_alphanumeric() && !matches!(next, '+' | '/')).any(is_random)
        || text.split("://").skip(1).any(starts_with_password)
        || has_named_secret(text)
        || has_secret_by_position(text)
        || text
            .split([';', '|', '&', '\n'])
            .any(|command| sets_secret(command) || has_hexadecimal_key(command) || has_password_option(command))
}

fn is_known_key(run: &str) -> bool {
    // A name such as `npm_config_registry` or `sk-learn-examples` has no digits or capitals.
    let is_key =
        |rest: &str| rest.len() >= 12 && rest.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
    KEY_PREFIXES.split(' ').any(|prefix| run.strip_prefix(prefix).is_some_and(is_key))
}

/// Random text changes between capitals, small letters and digits far more often than names and paths do.
fn is_random(run: &str) -> bool {
    // A commit or a checksum, perhaps after a label.
    let is_hash = |part: &str| part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let (mut length, mut disorder) = (0, 0);
    for part in run.split(['-', '_', '/', '+']).filter(|part| !is_hash(part)) {
        let has_small_letters = part.bytes().any(|byte| byte.is_ascii_lowercase());
        length += part.len();
        for (before, byte) in part.bytes().zip(part.bytes().skip(1)) {
            if before.is_ascii_digit() != byte.is_ascii_digit() {
                disorder += 3;
            } else if byte.is_ascii_uppercase() && has_small_letters {
                disorder += 2;
            }
        }
    }
    // For each character, random keys score 1.2 to 1.5, and names such as `getUserByIdAndOrgName` under 0.6.
    length >= 20 && disorder * 10 >= length * 7
}

/// Long hexadecimal text is a key, unless it is a commit given to `git` or a labelled digest. So is a UUID that stands alone.
fn has_hexadecimal_key(command: &str) -> bool {
    const SHORTEST: usize = 32;
    let is_git = command.trim_start().starts_with("git ");
    command.split([' ', '=', '"', '\'']).filter(|word| word.len() >= SHORTEST).any(|word| {
        let is_hash = word.contains("sha256:") || (is_git && !word.contains('@') && !word.contains("://"));
        let is_uuid = word.len() == 36 && word.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        is_uuid || (!is_hash && word.split(|next: char| !next.is_ascii_hexdigit()).any(|run| run.len() >= SHORTEST))
    })
}

/// Whether text is a value itself, and not a variable, a substitution or the next option.
fn is_literal(value: &str) -> bool {
    value
        .trim_start_matches(['"', '\'', '\\'])
        .starts_with(|first: char| !first.is_whitespace() && !"$`-<>|;&,}".contains(first))
}

/// What follows `://` starts with `user:password@`.
fn starts_with_password(address: &str) -> bool {
    let authority = address.split(['/', ' ', '\n']).next().unwrap_or_default();
    authority
        .rsplit_once('@')
        .and_then(|(login, _)| login.split_once(':'))
        .is_some_and(|(_, password)| is_literal(password))
}

/// The name is in lower case. Of an option's only the end counts, since `--password-file` takes no secret.
fn is_secret_name(name: &str) -> bool {
    let is_secret_word = |word: &str| SECRET_WORDS.split(' ').any(|secret| secret == word);
    SECRET_NAMES.split(' ').any(|ending| name.ends_with(ending))
        || (!name.starts_with('-') && name.split('_').any(is_secret_word))
}

/// `aws configure set aws_secret_access_key …` and `gh secret set NAME --body …`.
fn sets_secret(command: &str) -> bool {
    let words: Vec<String> = command.split_ascii_whitespace().map(str::to_ascii_lowercase).collect();
    let Some(verb) = words.iter().take(4).position(|word| matches!(&**word, "set" | "put")) else { return false };
    let values = words.iter().skip(verb + 2).take_while(|word| *word != "<").filter(|word| is_literal(word));
    words.iter().take(verb + 2).any(|word| is_secret_name(word.trim_end_matches('s'))) && values.count() > 0
}

/// `PASSWORD '…'`, and `echo … | docker login --password-stdin`.
fn has_secret_by_position(text: &str) -> bool {
    let follows = |text: &str, lead: &str| text.split(lead).skip(1).any(is_literal);
    let small = text.to_ascii_lowercase();
    PASSWORD_LEADS.iter().any(|lead| follows(&small, lead))
        || (READS_SECRET.iter().any(|option| text.contains(option))
            && ["echo ", "echo -n ", "printf ", "<<< "].iter().any(|lead| follows(text, lead)))
}

/// `API_TOKEN=…`, `--password …`, `Authorization: Bearer …`, `"secret": "…"` and `?key=…`.
fn has_named_secret(text: &str) -> bool {
    let is_name_part = |next: char| next.is_ascii_alphanumeric() || matches!(next, '_' | '-');
    let mut end = 0;
    text.split_inclusive(|next| !is_name_part(next)).any(|piece| {
        let name = piece.trim_end_matches(|next| !is_name_part(next)).to_ascii_lowercase();
        let (before, after) = (text.get(..end).unwrap_or_default(), text.get(end + name.len()..).unwrap_or_default());
        end += piece.len();
        let is_parameter = before.ends_with(['?', '&']) && matches!(&*name, "key" | "sig");
        if !is_parameter && !is_secret_name(&name) {
            return false;
        }
        let sign = after.trim_start_matches(['"', '\'', '\\']).trim_start_matches(' ');
        let value = match sign.strip_prefix(['=', ':']) {
            Some(value) if after.starts_with('=') => value,
            Some(value) => value.trim_start_matches(' '),
            None if name.starts_with('-') && after.starts_with(' ') => after.trim_start_matches(' '),
            None => return false,
        };
        let schemes = ["Bearer ", "bearer ", "Basic ", "token ", "Token "];
        is_literal(schemes.iter().find_map(|scheme| value.strip_prefix(scheme)).unwrap_or(value))
    })
}

/// `mysql -p…`, `docker login -p …` and `curl -u user:password`.
fn has_password_option(command: &str) -> bool {
    let (mut words, mut option) = (command.split_ascii_whitespace().peekable(), None);
    while let Some(word) = words.next() {
        let next = words.peek().copied().unwrap_or_default();
        let value_of = |option: &str| {
            word.strip_prefix(option).map(|rest| if rest.is_empty() { next } else { rest.trim_start_matches('=') })
        };
        let is_bundle =
            word.strip_prefix('-').is_some_and(|flags| flags.bytes().all(|flag| flag.is_ascii_alphabetic()));
        let bundled = (is_bundle && word.ends_with('u')).then_some(next);
        let login = value_of("--user").or(value_of("-u")).or(bundled).and_then(|login| login.split_once(':'));
        let is_owner = |name: &str| name.bytes().all(|byte| byte.is_ascii_digit()) || name.ends_with(')');
        if option.and_then(value_of).is_some_and(is_literal)
            || login.is_some_and(|(user, password)| is_literal(password) && !(is_owner(user) && is_owner(password)))
        {
            return true;
        }
        let program = word.rsplit('/').next().unwrap_or(word);
        let known = PASSWORD_OPTIONS.iter().find(|(programs, _)| programs.split(' ').any(|known| known == program));
        option = known.map(|(_, option)| *option).or(option);
    }
    false
}

#[cfg(test)]
mod tests {
    use super::holds_secret;

    #[test]
    fn finds_each_kind() {
        for text in [
            "curl -H 'Authorization: Bearer abc' https://example.com",
            "curl -H \"x-api-key: abc\" https://example.com",
            "curl -u ann:hunter2 https://example.com",
            "curl --user=ann:1234 https://example.com",
            "curl -d '{\"password\": \"hunter2\"}' https://example.com",
            "https://example.com/a?b=1&key=abc",
            "https://example.com/a?access_token=abc",
            "psql postgres://ann:p@ss@db/app",
            "deploy --password hunter2",
            "curl -su ann:hunter2 https://example.com",
            "aws configure set aws_secret_access_key hunter2",
            "npm config set //example.com/:_authToken hunter2",
            "gh secret set DATABASE --body hunter2",
            "heroku config:set SECRET_KEY_BASE=hunter2",
            "TOKEN_PROD=hunter2 DEBUG=1 ./x",
            "DB_PW=hunter2 ./x",
            "psql -c \"ALTER USER app WITH PASSWORD 'hunter2'\"",
            "htpasswd -b users ann hunter2",
            "redis-cli AUTH hunter2",
            "echo hunter2 | docker login --password-stdin",
            "deploy --client-secret='a b'",
            "/usr/bin/mysql -u root -phunter2 app",
            "docker login -u ann -p hunter2",
            "redis-cli -a hunter2 ping",
            "NPM_TOKEN=abc npm publish",
            "export PGPASSWORD=\"hunter2\"",
            "npm config set //example.com/:_authToken=abc",
            "echo '-----BEGIN OPENSSH PRIVATE KEY-----' > key",
            &["./deploy ", &"3f9a".repeat(8)].concat(),
            &["git clone https://", &"3f9a".repeat(10), "@example.com/a"].concat(),
            "./deploy 0b6d4f52-7c1e-4a93-b8d0-3e5f9a2c7164",
            &["echo ghp_", &"a1".repeat(8)].concat(),
            &["echo AKIA", &"EXAMPLE".repeat(2)].concat(),
        ] {
            assert!(holds_secret(text), "{text}");
        }
    }

    #[test]
    fn passes_hashes_paths_and_variables() {
        for text in [
            "",
            "git show 3f786850e387550fdab836ed7e6dc881de23001b",
            "docker pull app@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
            "cat runs/0b6d4f52-7c1e-4a93-b8d0-3e5f9a2c7164/out.json",
            "cat src/components/UserProfileSettingsPanel/useOAuth2CallbackHandler.test.tsx",
            "ls target/x86_64-unknown-linux-gnu/release db/20260101120000_add_s3_keys_v2.sql",
            "curl -H \"Authorization: Bearer $TOKEN\" https://example.com:8080/a@b",
            "GITHUB_TOKEN=$(cat token) gh pr list",
            "API_TOKEN= npm test",
            "grep getUserByIdAndOrgName docs/CONTRIBUTING_GUIDELINES_V2.md",
            "git clone https://ann:${PASSWORD}@example.com/a ssh://git@example.com:22/b",
            "echo \"$PASSWORD\" | docker login --password-stdin",
            "gh secret set DATABASE < key.txt; npm config set fund false; set -eu",
            "grep -rn 'password' src; deploy --password-file key.txt",
            "docker run -u 1000:1000 -p 80:80 app",
            "mysql -p -h db; mkdir -p a/b",
            "grep -rn password src/auth --max-tokens=5",
            "npm_config_registry=x pip install sk-learn-examples é",
        ] {
            assert!(!holds_secret(text), "{text}");
        }
    }

    #[test]
    fn finds_nearly_all_random_keys() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut key = || (0..40).map(|_| random.alphanumeric()).collect::<String>();
        let found = (0..1000).filter(|_| holds_secret(&format!("deploy {}", key()))).count();
        assert!(found >= 990, "{found} of 1000");
    }
}
