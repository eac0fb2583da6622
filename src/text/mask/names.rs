//! The names that stand before a secret, or above a column of them.

/// How names end, in lower case and without `_`, `-` or spaces.
const PASSWORD_NAMES: [&str; 15] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "dbpass",
    "パスワード",
    "パスフレーズ",
    "パスコード",
    "暗証番号",
    "basic認証",
    "ベーシック認証",
    "identifiedby",
    "p/w",
    "ＰＷ",
    "ＰＡＳＳ",
];
/// These count only as whole words: `MAIL_PASS`, but not `bypass`.
const SHORT_PASSWORD_NAMES: [&str; 2] = ["pass", "pw"];
/// What these name may as well be a stored secret's own name, a folder, or a login alone.
const LOOSE_NAMES: [&str; 5] = ["secret", "pwd", "パス", "アカウント", "ログイン情報"];
/// These are followed by a login and a password.
const PAIR_NAMES: [&str; 3] = ["認証", "アカウント", "ログイン情報"];
const TOKEN_NAMES: [&str; 17] = [
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "secretkeybase",
    "privatekey",
    "accountkey",
    "appkey",
    "authorization",
    "signature",
    "&sig",
    "sessionid",
    "sessid",
    "トークン",
    "シークレット",
    "apiキー",
    "アクセスキー",
];
const LOGIN_NAMES: [&str; 13] = [
    "id",
    "ＩＤ",
    "user",
    "name",
    "mail",
    "login",
    "ユーザ",
    "ユーザー",
    "名",
    "名前",
    "アカウント",
    "メール",
    "アドレス",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Named {
    Password,
    PerhapsPassword,
    Token,
}

/// What a label names, by how it ends. A remark in brackets may follow: `パスワード（本番）`.
pub(super) fn named_by(label: &str) -> Option<Named> {
    let label = without_remark(label);
    let ends_with_any = |names: &[&str]| names.iter().any(|name| ends_with_name(label, name));
    let last_word = label.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    if ends_with_any(&PASSWORD_NAMES) {
        Some(Named::Password)
    } else if SHORT_PASSWORD_NAMES.iter().any(|name| last_word.eq_ignore_ascii_case(name)) {
        // A test's log says `--- PASS: TestLogin` and `pass: 1204`.
        let is_of_a_test = last_word == "pass" || label.ends_with("- PASS");
        Some(if is_of_a_test { Named::PerhapsPassword } else { Named::Password })
    } else if ends_with_any(&LOOSE_NAMES) {
        Some(Named::PerhapsPassword)
    } else {
        ends_with_any(&TOKEN_NAMES).then_some(Named::Token)
    }
}

pub(super) fn names_a_login(label: &str) -> bool {
    LOGIN_NAMES.iter().any(|name| ends_with_name(without_remark(label), name))
}

/// Whether a login and a password follow: `ID/PW`, `IDとパスワード`, `Basic認証`.
pub(super) fn names_a_pair(label: &str) -> bool {
    PAIR_NAMES.iter().any(|name| without_remark(label).ends_with(name))
        || label.rsplit_once(['/', '／', '・', 'と', '&']).is_some_and(|(first, _)| names_a_login(first))
}

/// Whether it is no more than `Pass`, as over a column of test results.
pub(super) fn is_ambiguous(label: &str) -> bool {
    label.eq_ignore_ascii_case("pass") || named_by(label) == Some(Named::PerhapsPassword)
}

pub(super) fn without_remark(label: &str) -> &str {
    let remark = label.strip_suffix([')', '）']).and_then(|rest| rest.rsplit_once(['(', '（']));
    remark.map_or(label, |(name, _)| name.trim_end())
}

/// `AWS_SECRET_ACCESS_KEY`, `secretAccessKey` and `Secret access key` all end with `accesskey`.
fn ends_with_name(label: &str, name: &str) -> bool {
    let mut written = label.bytes().rev().filter(|byte| !matches!(byte, b'_' | b'-' | b' '));
    name.bytes().rev().all(|wanted| written.next().is_some_and(|byte| byte.to_ascii_lowercase() == wanted))
}
