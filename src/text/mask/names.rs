//! The names that stand before a secret, or above a column of them.

/// How names end, in lower case and without `_`, `-` or spaces.
const PASSWORD_NAMES: [&str; 16] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "dbpass",
    "パスワード",
    "ﾊﾟｽﾜｰﾄﾞ",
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
const LOOSE_NAMES: [&str; 3] = ["secret", "pwd", "パス"];
/// These are followed by a login, and perhaps its password.
const ACCOUNT_NAMES: [&str; 6] =
    ["アカウント", "ログイン", "ログイン情報", "認証情報", "login", "credentials"];
/// These may follow a name, as may a number: `DB_PASSWORD_PROD`, `パスワード①`.
const STAGES: [&str; 8] = ["_PROD", "_PRD", "_PRODUCTION", "_STG", "_STAGING", "_DEV", "_TEST", "_LOCAL"];
const TOKEN_NAMES: [&str; 22] = [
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
    "シークレットキー",
    "ライセンスキー",
    "暗号化キー",
    "暗号鍵",
    "秘密鍵",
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
    let label = label.strip_suffix(|c| matches!(c, '1'..='9' | '①'..='⑨')).unwrap_or(label);
    let label = STAGES.iter().find_map(|stage| label.strip_suffix(stage)).unwrap_or(label);
    let ends_with_any = |names: &[&str]| names.iter().any(|name| ends_with_name(label, name));
    let last_word = label.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    if ends_with_any(&PASSWORD_NAMES) {
        Some(Named::Password)
    } else if SHORT_PASSWORD_NAMES.iter().any(|name| last_word.eq_ignore_ascii_case(name)) {
        // A test's log says `--- PASS: TestLogin` and `pass: 1204`.
        let is_of_a_test = last_word == "pass" || label.ends_with("- PASS");
        Some(if is_of_a_test { Named::PerhapsPassword } else { Named::Password })
    } else if ends_with_any(&LOOSE_NAMES) || ends_with_any(&ACCOUNT_NAMES) {
        Some(Named::PerhapsPassword)
    } else {
        (ends_with_any(&TOKEN_NAMES) || label.ends_with("_KEY")).then_some(Named::Token)
    }
}

pub(super) fn names_a_login(label: &str) -> bool {
    LOGIN_NAMES.iter().any(|name| ends_with_name(without_remark(label), name))
}

/// Whether a login and a password follow: `ID/PW`, `IDとパスワード`, `Basic認証`.
pub(super) fn names_a_pair(label: &str) -> bool {
    ACCOUNT_NAMES.iter().chain(&["認証"]).any(|name| ends_with_name(without_remark(label), name))
        || label.rsplit_once(['/', '／', '・', 'と', '&']).is_some_and(|(first, _)| names_a_login(first))
}

/// Whether it heads a column of the fields of a screen or a table, and so not one of accounts.
pub(super) fn names_fields(heading: &str) -> bool {
    ["項目", "項目名", "論理名", "属性", "field", "item", "property"]
        .iter()
        .any(|name| heading.eq_ignore_ascii_case(name))
}

/// Whether it heads a column that tells of each field of a screen or a table: `物理名`, `エラーコード`, `Length`.
pub(super) fn names_a_property(heading: &str) -> bool {
    const ENDINGS: &str = "名 コード ID 桁 数 長 型 種別 形式 メッセージ";
    const WORDS: &str = "code name length type format message column";
    let last_word = heading.rsplit(' ').next().unwrap_or_default();
    ENDINGS.split(' ').any(|ending| heading.ends_with(ending))
        || WORDS.split(' ').any(|word| last_word.eq_ignore_ascii_case(word))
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
pub(super) fn ends_with_name(label: &str, name: &str) -> bool {
    let mut written = label.bytes().rev().filter(|byte| !matches!(byte, b'_' | b'-' | b' '));
    name.bytes().rev().all(|wanted| written.next().is_some_and(|byte| byte.to_ascii_lowercase() == wanted))
}
