//! The secrets here are made up, and put together at run time so that no scanner takes them for real.

use super::*;

const RANDOM: &str = "q7Zk2LmX9vB4nR8tYw3HcJ6pD1sF5gA0eUoIxKbN";
const LINE: &str = "Zk2LmX9vB4nR8tYw3HcJ6pD1sF5gA0eU+oIxKbNq7/k2LmX9vB4nR8tYw3HcJ6pD";

/// `§` marks where the secret stands.
fn assert_masks(template: &str, secret: &str) {
    let shown = masked(&template.replace('§', secret)).into_owned();
    assert_eq!(shown, template.replace('§', MASK), "{secret}");
    assert_eq!(masked(&shown), shown, "masking twice changes nothing more");
}

#[test]
fn a_token_is_masked_wherever_it_stands() {
    let prefixes = [
        "ghp_",
        "github_pat_11A_",
        "glpat-",
        "AIza",
        "ya29.",
        "xoxb-12-",
        "sk_live_",
        "sk-",
        "eyJhbGciOi.eyJ.",
    ];
    let tokens = prefixes.map(|prefix| format!("{prefix}{RANDOM}"));
    for token in tokens.into_iter().chain([format!("AKIA{}", "Q7ZK2LMX9VB4NR8T")]) {
        for place in
            ["§", "鍵は§です。", "Use §.", "X=§\n", "{\"a\":\"b\\n§\"}", "https://§@host/x", "a%3D§&b", "|§|"]
        {
            assert_masks(place, &token);
        }
    }
}

#[test]
fn a_value_is_masked_by_its_place() {
    for (template, secret) in [
        ("postgres://app:§@db:5432/main", "hunter"),
        ("接続先はredis://:§@cacheです", "p@ss/w0rd#1"),
        ("https://user:§@host.example/a@b", "12345"),
        ("https://host/login?user=a&password=§&next=1", "letmein"),
        ("https://acme.backlog.com/api/v2/space?apiKey=§", RANDOM),
        ("https://hooks.slack.com/services/§", "T0A1B2C3/B4D5E6F7/q7Zk2LmX9vB4nR8t"),
        ("AWS_SECRET_ACCESS_KEY=§\nREGION=x", RANDOM),
        ("aws_session_token = §", LINE),
        ("| Secret access key | § |", RANDOM),
        ("Name=a;AccountKey=§;Suffix=b", LINE),
        ("Authorization: Bearer §", RANDOM),
        ("DB_PASSWORD=§", "sunshine"),
        ("# password\nDB_PASSWORD=§", "sunshine"),
        ("DB_PASSWORD=§;USER=a", "abcd;9Xk2zz"),
        ("postgres:\\/\\/app:§@db", "s3cr3tx9"),
        ("鍵は § です", "ghp\\_q7Zk2LmX9vB4nR8tYw3HcJ6p"),
        ("postgres://app:§@db", "Summer-key"),
        ("postgres://app:§@db", "$ummerTime"),
        ("postgres://app:§@db", "(x9Kq2"),
        ("https://§@github.com/a/b", RANDOM),
        ("MAIL_PASS=§", "s3cr3tx9"),
        ("PW: §", "s3cr3tx9"),
        ("【パスワード】§", "s3cr3tx9"),
        ("パスワード：§", "Tanaka!Pass"),
        ("名前,パスワード,備考\n田中,§,a\r\n佐藤,\"§\",b", "s3cr3tx9"),
        ("spring.datasource.password=§", "tiger"),
        ("{\"password\": \"§\", \"a\": 1}", "a;b,c&d"),
        ("<password>§</password>", "Xy7#kP2m"),
        ("パスワード：§（検証用）", "Xy7#kP2m"),
        ("パスワード：§", "Max2024!"),
        ("パスワード：§", "Ab3,xY9z"),
        ("パスワードは§で開けます", "20240401"),
        ("id: taro\npass: §", "12345678"),
        ("mysql -u root -p§ shop", "sunshine"),
        ("curl -u taro:§ https://example.com", "sunshine"),
        ("CREATE USER app IDENTIFIED BY '§';", "sunshine"),
        ("PASSWORD=§", "(x9Kq2"),
        ("{\"password\": \"§\"}", "aB3(xY)9z"),
        ("DB_PASSWORD=\"§\"", "Ab3|xY9z"),
        ("DB_PASSWORD=§", "^aB3xY9z"),
        ("DB_PASSWORD=§", "aB3<xY9z"),
        ("パスワード：§", "Xy7/kP2m"),
        ("パスワードは以下です。\n§", "Acme-2026!"),
        ("define('DB_PASSWORD', '§');", "stg_Pass2026"),
        ("パスワードは § でログインできます", "admin123"),
        ("認証情報：admin / §", "Acme.2026"),
        ("sshpass -p § ssh host", "sunshine"),
        ("mysql -u root \\\n  -p§", "sunshine"),
        ("シークレットキー：§", RANDOM),
        ("ENCRYPTION_KEY=§", RANDOM),
        ("APIキーは以下です。\n§", RANDOM),
        ("APIキー　§", RANDOM),
        ("|サービス|APIキー|\n|地図|§|", RANDOM),
        ("APP_KEY=§", &format!("base64:{RANDOM}=")),
        ("PASSWORD=§", "ab(x9Kq2z"),
    ] {
        assert_masks(template, secret);
    }
    assert_eq!(masked(&format!("AKIA{},{RANDOM}", "Q7ZK2LMX9VB4NR8T")), format!("{MASK},{MASK}"));
}

#[test]
fn a_plain_word_is_masked_where_it_is_all_that_is_said_of_a_password() {
    for template in [
        "パスワード：§",
        "ID：taro\r\nパスワード : §\r\n以上",
        "- **パスワード**: `§`",
        "初期パスワード（検証環境）：§（毎月変更）",
        "【パスワード】§",
        "ＰＷ→§",
        "ID: taro, PW: §, URL: https://example.com",
        "ID: taro Password: § Role: admin",
        "ID/PW：taro / §",
        "Basic認証 : staging／§",
        "db:\n  password: §\n  port: 5432",
        "パスワードは § です。",
        "パスワードは§になります",
        "zip のパスワードは「§」にしました",
        "パスワード「§」で入れます",
        "The password is §.",
        "|ID|taro|\n|パスワード|§|",
        "|ID|パスワード|h\n|taro|§|\n|jiro|§|",
        "| user | password |\n|---|---|\n| taro | § |",
        "名前\tパスワード\t備考\n田中\t§\t\n",
        "名前,備考,パスワード\n\"田中, 太郎\",\"一行目\n\"\"二\"\"行目\",§\n佐藤,,§",
        "一覧,,\nID,パスワード,\ntaro,§,",
        "IDとパスワードは taro / § です",
        "ID/PW：taro, §",
        "ID・パスワード：taro・§",
        "P/W：§",
        "ベーシック認証：§",
        "パスワードは『§』です",
        "パスワードは § に変更しました",
        "|**ID**|**パスワード**|\n|taro|§|",
        "|パスワード|ID|\n|§|taro|",
    ] {
        for secret in ["sunshine", "admin", "1234", "Tanaka", "abc123", "Xy7#kP2m"] {
            assert_masks(template, secret);
        }
    }
}

#[test]
fn a_password_that_looks_like_one_is_masked_in_any_sentence() {
    for template in [
        "パスワードを § に変更しました",
        "パスワードは§を使ってください",
        "■パスワード\n§\n",
        "パスワード：\r\n§",
        "|パスワード|§|毎月変更|",
        "mysql --password § db",
        "The password is § until Friday",
        "パスワードは以下です。\n§",
        "### パスワード\n\n§\n",
        "パスワード\n```\n§\n```",
        "パスワード\n{code}\n§\n{/code}",
        "パスワードは【§】です",
        "パスワードは全て § です",
        "Password for admin: §",
        "パス：§",
        "テストアカウント：taro@example.com / §",
        "define('DB_PASSWORD', '§');",
        "- name: DB_PASSWORD\n  value: §",
        "|パスワード|§|§|",
        "Test accounts,,\nRole,Email,Password\nadmin,a@example.com,§",
        "検証用,,\n権限,ID,PASS\n管理者,admin,§",
        "接続情報,,\n環境,URL,パスワード\n検証,https://a.example,§",
        "| ID | パスワード | 備考 |\n|---|---|---|\n| admin | § |\n| taro | § | 退職 |",
        "|項目|値|\n|パスワード|§|",
        "DB_PASSWORD_PROD=§",
        "パスワード①：§",
        "ﾊﾟｽﾜｰﾄﾞ：§",
        "<property name=\"password\" value=\"§\"/>",
        "パスワード：&color(red) { § }",
        "認証情報：admin / §",
        "Login: admin / §",
    ] {
        for secret in ["s3cr3tx9", "Tanaka2026", "Xy7#kP2m", "TANAKA2026"] {
            assert_masks(template, secret);
        }
    }
    assert_masks("APIキーは § です", RANDOM);
    assert_masks("|環境|ID/PW|\n|検証|§|", "taro / Tanaka2026");
    assert_masks("|環境|ID/PW|\n|検証|§|", "taro/Tanaka2026");
    assert_masks("|環境|アカウント|\n|検証|§|", "taro / Tanaka2026");
    assert_masks("|ID|パスワード|\n|taro|§|", "Tanaka2026 ※初回変更");
    assert_masks("|ID|パスワード|\n|taro|§|", "Tanaka2026（4/1 変更）");
}

#[test]
fn a_private_key_is_masked_however_it_is_quoted_or_cut() {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
    for line_break in ["\n", "\r\n", "\\n", " ", "\n> ", "<br>", "\n2026-04-01 10:00:00 INFO "] {
        let body = [LINE, LINE, LINE].join(line_break);
        for text in [
            format!("前{begin}{line_break}{body}{line_break}Qz9={line_break}{end}後"),
            format!("前{begin}{line_break}{body}\n後"),
            format!("前\n{body}{line_break}Qz9={line_break}{end}後"),
            format!("前\nMIIEpAIBAAKCAQEA{body}\n後"),
        ] {
            let shown = masked(&text);
            assert!(!shown.contains("k2Lm") && !shown.contains("Qz9"), "{shown}");
            assert!(
                shown.starts_with('前') && shown.ends_with('後') && shown.matches(MASK).count() == 1,
                "{shown}"
            );
        }
    }
    assert_masks(&format!("{begin}\n§\n{end}\n{RANDOM}"), &format!("{LINE}\nQz9="));
}

#[test]
fn a_plain_word_is_masked_below_its_label_in_a_command_and_in_a_lined_up_table() {
    for template in [
        "パスワード：\n§",
        "パスワードは以下のとおりです。\r\n\r\n§\r\nよろしくお願いします",
        "### Password\n```\n§\n```",
        "【パスワード】\n　§",
        "The password is below.\n`§`",
        "redis-cli -h cache -a § ping",
        "docker login -u taro -p '§' registry.example",
        "mongosh --username taro --password §",
        "sqlcmd -U sa -P §",
        "zip -P § out.zip a.csv",
        "sqlplus -s scott/§@orcl",
        "expdp system/§ schemas=shop",
        "ID      Password\n-----   --------\nadmin   §\ntaro    §",
        "環境　ID　パスワード\n検証　taro　§",
        "氏名　ID　パスワード\n山田　yamada　§",
        "環境　ID　PW\n検証　taro　§",
        "ID      Password\n----------------\nadmin   §",
        "ID      Password\n\nadmin   §  ※管理者",
        "■　検証用アカウント\nID      Password\nadmin   §",
        "パスワード：\n{code}§{/code}",
        "Password:\n  §",
        "パスワード：\n- §",
        "パスワードをお送りします。\n§",
        "sshpass -p § ssh -p 2222 host",
        "ID　パスワード　備考\nadmin　§　管理者\ntaro　§",
        "氏名　ID　パスワード\n山田　太郎　yamada　§",
        "環境　ID　パスワード\n検証　taro　§\n　　　jiro　§",
        "ID      Password\nadministrator §\ntaro    §",
        "パスワード：<br>\n> §<br>",
        "''パスワード：''\n{quote}\n§\n{/quote}",
        "＜パスワード＞\n§\nでは、お願いします",
        "パスワードは以下となっております！\n§",
        "検証用　アカウント\nID      Password\nadmin   §",
        "ID　氏名\nID　PW\ntaro　§",
        "パスワード：\n「§」",
        "パスワード：\n**§**",
        "パスワードは\n§\nです",
        "* ID: taro\n* パスワード：\n§",
        "sqlplus \"scott/§@orcl\"",
        "sqlplus -s \"sys/§ as sysdba\"",
        "SQLPLUS.EXE　scott/§ で接続",
        "sqlplus \\\n  scott/§@orcl",
        "sqlldr control=ctl/a.ctl userid=scott/§",
        "/opt/mssql-tools/bin/sqlcmd -U sa -P§",
        "sqlcmd.exe -U ユーザー名  -P  §",
        "mongosh 'mongodb://h/db?a=1&b=2' -u t -p §",
        "接続は redis-cli に -a § を付ける",
    ] {
        for secret in ["hogehoge", "Tanaka2026!"] {
            assert_masks(template, secret);
        }
    }
}

#[test]
fn a_password_is_known_by_its_looks_where_lined_up_cells_have_slipped() {
    for template in [
        "ID　パスワード　備考\nadmin　§　管理者\ntaro　§\njiro　§　一般",
        "氏名　ID　パスワード\n山田　太郎　yamada　§",
        "環境　ID　パスワード\n検証　taro　§\n　　　jiro　§",
        "ID      Password\nadministrator §\ntaro    §",
        "環境　パスワード\n検証　§\n本番　§",
    ] {
        assert_masks(template, "Tanaka2026!");
    }
    for secret in ["!hogehoge", "@hogehoge", "#hogehoge", "hogehoge="] {
        assert_masks("パスワード：\n§", secret);
    }
}

#[test]
fn requirements_and_placeholders_stay() {
    let certificate = format!("-----BEGIN CERTIFICATE-----\n{LINE}\n-----END CERTIFICATE-----");
    for text in [
        "パスワードは8文字以上",
        "パスワード：8文字以上64文字以下",
        "パスワード: Argon2id でハッシュ化する",
        "パスワード：a-zA-Z0-9",
        "パスワード：/api/v1/password",
        "password: 8..64chars",
        "password: String! bypass=route66a",
        "signature: HmacSHA256WithBase64",
        "Authorization: OAuth2AuthorizationCode",
        "DB_PASSWORD=your_db_password PASSWORD=$dbPassword PASSWORD=process.env.DB_PASSWORD",
        "No,項目,列\n1,パスワード,password\n2,住所,address1",
        "パスワード|newPassword1|VARCHAR2(64)",
        "password: varchar(255), token: string",
        "password: Option<String>\npassword: hashedPassword\npassword: req.body.pw\nパスワード：N/A",
        "{ user: login, password: typed, role: admin } password = entered",
        "Password: must be 8 characters. The password is expired. The password is too short.",
        "パスワード：Cognito で管理する。パスワードは ASCII のみ。パスワードは null です",
        "パスワードを Keychain に保存する。password reset",
        "--- PASS: TestLogin (0.01s)\npass: 1204\nsecret: tls-cert",
        "id|password|address1\n\nパスワード|login_password|文字列\n住所|address|文字列",
        "password:\n  type: string\n  minLength: 8",
        "password: 12-characters minimum",
        "初期パスワード：YYYYMMDD（生年月日）",
        "パスワードは Cognito、プロフィールは RDS に保存する",
        "パスワードは zxcvbn（スコア3以上）で強度判定する",
        "暗証番号は「0000」「1234」を禁止する",
        "パスワード：maxlength=64\nパスワード：readonly\nパスワード：MSG-E001\nReset password: WEB-123",
        "The password is case-sensitive. The password is unique.\nPassword: auto-generated",
        "'password' => 'hashed', 'password' => 'confirmed'",
        "パスワード変更画面は Windows11 で確認する。パスワードを直した 3f2a9c1d を見る",
        "パスワードを保存する。Windows11 で確認\nパスワード\n対象は Windows11",
        "パス：api/v1/users\nアカウント：taro2024\nファイルパス：C:\\data1",
        "![Password prompt](https://cdn.example.com/28ae8337ba51d93e359ef4f7ee24e79b69898962/a.svg)",
        "docker run mysql -p3306:3306\nmysql -u root -p shop\ncurl -u taro:$PASSWORD",
        "INSERT INTO users (id, password, role)\nSELECT id, legacy_hash, role FROM old",
        "|項目|ユーザーID|パスワード|\n|最大長|20|1024|",
        "|ID|パス|\n|S01|docs/a01.md|\n\n|画面名|パス|\n|一覧|index|\nファイルパス：report2024.xlsx",
        "|項目|エラーコード|\n|パスワード|E1002|\n\n|論理名|物理名|\n|パスワード|PSWD|\n\n|項目|桁数|\n|パスワード|1024|",
        "|2|パスワード|txtPass01|password|\n\n|2|パスワード|MSGE0012|",
        "|権限|ユーザー名|パスワード|\n|admin|edit|edit|\n|member|view|deny|",
        "パスワードが違う場合は MSGE0012 を表示する\nパスワード：E0012（未入力）",
        "パスワードを入力すると iPhone15 で画面が崩れる。パスワードは OAuth2 に置き換える",
        "パスワードは Microsoft365 と共通にする。パスワードは 1Password に保存しています",
        "Basic認証は CloudFront です\nReset password: fails\nmysql のログ\nfind . -print",
        "トークンの検証は 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39 で直した\nログイン：/login/v2",
        "if not password:\n    return\npassword:\nusername:\n\nemail\npassword\naddress",
        "パスワードは以下で管理する。\nCognito\nパスワード：\nrequired\n* password\n* nickname",
        "sqlplus /nolog\nsqlplus @scripts/init.sql\nredis-cli -a $REDIS_AUTH\nmongo && mkdir -p backups",
        "id        integer\npassword  varchar\nnickname  citext",
        "1.　パスワード\n2.　Google\n3.　OAuth2",
        "・　パスワード\n・　Google\n・　LINE",
        "認証方式　パスワード\n連携先　Salesforce\nDB　PostgreSQL",
        "件名　初期パスワード\n担当　tanaka",
        "-   Password\n-   Passkey",
        "string  password\nstring  nickname",
        "画面　ログイン\nOS　iOS/Android",
        "user  email  text\nuser  password  text\nuser  nickname  text",
        "* ユーザーID\n* パスワード\n\nResponse\n* token",
        "## Reset password\nOverview\n\nUsers can",
        "### パスワード\nPasswordValidator.java",
        "### パスワード\n```sql\nSELECT\n  id\n```",
        "  # hash the password\n  else",
        "パスワードは\nKeycloak\nで管理する\n■パスワード\nCognito\nに移行",
        "パスワード：\n- Cognito\n- 8文字以上",
        "Enter password:\nmysql>\nPassword:\nSorry.\nパスワード：\n#image(a.png)",
        "login 画面の確認は rails s -p 3000 で起動\ncargo test login -p auth-service",
        "mongodump の前に mkdir -p backup/daily を実行\nzip を wget -P downloads で取得",
        "docker run --name mongo -p 27017 mongo\nThe wget --password flag is banned",
        "impdp parfile=conf/import.par\nexpdp export/import の手順\nThe sqlplus input/output must be UTF-8",
        "|テスト名|Pass|Fail|\n|unit|1204|3|",
        "|画面|入力1|入力2|\n|ログイン|メールアドレス|パスワード|\n|商品|商品名|category|",
        "password: ^(?=.*[a-z])(?=.*[0-9]).{8,}$",
        "'password' => 'required|min:8'",
        "{\"password\": \"8 characters or more\", \"token\": \"string\"}",
        "PASSWORD_MIN_LENGTH=12 REQUIRE_PASSWORD=true DB_PASSWORD= API_KEY=YOUR_API_KEY",
        "DB_PASSWORD=${DB_PASSWORD} PASSWORD=$PASS PASSWORD=<password> PASSWORD=********",
        "postgres://user:password@host mysql://u:${PW}@h redis://:<pw>@h ftp://u:%s@h https://u:xxx@h",
        "http://localhost:8080/users/@me http://host:3000?mail=a@b.jp git@github.com:a/b.git",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx ghp_your_personal_access_token_here AKIAXXXXXXXXXXXXXXXX",
        "Authorization: Bearer YOUR_ACCESS_TOKEN_HERE",
        "token = getAccessTokenFromHeader; secret: arn:aws:secretsmanager:ap-northeast-1:123456789012:secret",
        "connect(password=form.password)",
        "commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39 task-0123456789abcdef0123456789abcdef",
        "-----BEGIN PRIVATE KEY----- で始まり -----END PRIVATE KEY----- で終わるファイルは拒否する",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        &certificate,
        "葛\u{E0100}飾区の辻\u{FE00}さん 👨\u{200D}👩\u{200D}👧 ❤\u{FE0F}\u{200D}🔥 1\u{FE0F}\u{20E3}",
    ] {
        assert_eq!(masked(text), text);
    }
}

#[test]
fn invisible_characters_are_dropped_and_hide_no_secret() {
    for (text, shown) in [
        ("承認\u{E0041}\u{E0042}\u{E007F}する", "承認する"),
        ("a\u{202E}b\u{202C}\u{2066}c\u{2069}\u{200B}\u{FEFF}", "abc"),
        ("葛\u{E0100}\u{E0101}\u{200B}\u{E0102}飾 a\u{FE01}\u{200D}\u{200C}", "葛\u{E0100}飾 a"),
        (&format!("\u{200B}gh\u{200B}p_{RANDOM}\u{200B}!"), &format!("{MASK}!")),
    ] {
        assert_eq!(masked(text), shown);
    }
}

#[test]
fn a_range_of_the_shown_text_leads_back_to_the_stored_one() {
    let stored = format!("a\u{200B}b ghp_{RANDOM} c");
    let text = Masked::with_parts(&stored, hidden_parts(&stored));
    let stored_for = |shown: &str| {
        let start = text.shown.find(shown).unwrap();
        text.stored_range(start..start + shown.len()).map(|range| stored[range].to_owned())
    };
    assert_eq!(stored_for("a").unwrap(), "a");
    assert_eq!(stored_for("b ").unwrap(), "b ");
    assert_eq!(stored_for("ab").unwrap(), "a\u{200B}b");
    assert_eq!(stored_for(MASK).unwrap(), format!("ghp_{RANDOM}"));
    assert_eq!(stored_for(" c").unwrap(), " c");
    assert_eq!((stored_for(" ["), stored_for("secret] c")), (None, None));
}

#[test]
fn a_text_made_to_be_slow_is_not() {
    for piece in [
        "token=",
        "://a:",
        "sk-",
        "AKIA",
        " \t",
        "_:",
        "password: ",
        "*|",
        "pw=a;",
        "password ",
        "id/pw:",
        "pw|",
        "pw Tanaka2026 ",
        " -p",
        " -p ",
        "sqlplus ",
        "password:\na\n",
        "pw  ",
        "ID  PW\na  b\n",
        "sqlplus/",
        "\",",
        "パスワード\n",
        "　",
        "\\_",
        "】",
        "BEGIN PRIVATE KEY a1b2c3d4e5f6 ",
        "\u{200B}a",
    ] {
        let seconds_for = |bytes: usize| {
            let (text, started) = (piece.repeat(bytes / piece.len()), std::time::Instant::now());
            masked(&text);
            started.elapsed().as_secs_f64()
        };
        // Sixteen times the text takes 256 times as long if the work is quadratic. A busy machine gets three tries.
        assert!((0..3).any(|_| seconds_for(160_000) < 64.0 * seconds_for(10_000) + 0.5), "{piece}");
    }
}
