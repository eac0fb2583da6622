//! The project to keep out. Every text in it says `給与` or `payroll`, so a leak is easy to see.

use serde_json::json;

use super::Content;
use super::shapes::*;

pub(super) fn add_to(content: &mut Content) {
    let project = project(102, "PAYROLL", "給与システム");
    content.add_project(&project, &[1, 2, 5]);
    content.add("projects/102/categories", [label(&project, 13, "給与計算")]);
    content.add("projects/102/versions", [version(&project, 23, "給与改定 2026")]);
    let raise =
        issue(&project, 1, "役員の給与改定を反映する", "社外秘。4 月分の給与から新しい等級表を使う。");
    let raise =
        with(raise, json!({"assignee": user(5), "attachments": [attachment(89, "給与等級表.txt", 6)]}));
    let reports = issue(
        &project,
        2,
        "Let clerks keep bookmarks of payroll reports",
        "Confidential. Payroll clerks open the same five reports every month.",
    );
    content.files.insert(89, "給与".into());
    content.add("issues/2001/comments", [comment(551, 5, 2, "給与の等級表を添付しました。")]);
    content.add("wikis", [wiki(&project, 59, "給与の締め日", "給与は毎月 15 日に締める。")]);
    content.add(
        "documents",
        [document(
            &project,
            "0193ffffffffffffffffffffffffffff",
            "給与計算の仕様",
            "給与の端数は切り上げる。",
        )],
    );
    let repository = repository(&project, 42, "payroll");
    content.add(
        "projects/102/git/repositories/42/pullRequests",
        [pull_request(&repository, 1, "給与の等級表を更新", "payroll-2026", &raise)],
    );
    content.add(
        "projects/102/git/repositories/42/pullRequests/421/comments",
        [comment(651, 1, 16, "給与の丸めを確認しました。")],
    );
    content.add("projects/102/git/repositories", [repository]);
    feed_rows(72, &project, &raise).into_iter().for_each(|(list, row)| content.add(list, [row]));

    // Links from the other project, which a fence must hide as well.
    content.add("issues/1004/relatedIssues", [with(reports.clone(), json!({"type": "RELATES"}))]);
    let shared = pull_request(
        &content.list("projects/101/git/repositories")[0],
        2,
        "共通の CSV 出力を切り出す",
        "shared-csv",
        &reports,
    );
    content.add("projects/101/git/repositories/41/pullRequests", [shared]);
    content.add("issues", [raise, reports]);
}
