//! How MOONGIFT's requirements came to differ from its descriptions: edits, decisions and citations.

use serde_json::json;

use super::Content;
use super::shapes::*;

pub(super) const SPECIFICATION: &str = "0193a1b2c3d4e5f60718293a4b5c6d7e";
/// The line of `MOONGIFT-3` that was added after a comment had said 100.
const LATEST_LIMIT: &str = "- [ ] limit で変えられるのは最大 60 件まで\n";

pub(super) fn add_to(content: &mut Content, space_url: &str, description_under_review: &str) {
    let before_the_edit = description_under_review.replace(LATEST_LIMIT, "");
    content.add(
        "issues/1003/comments",
        [
            change(501, 4, "assigner", "", "Jane Doe"),
            comment(502, 4, 6, "Is 50 a page right for phones too? The list takes about two seconds to render on mine."),
            comment(503, 3, 7, "仕様変更です。1 ページは 50 件ではなく 20 件にしてください。limit で変えられるのは最大 100 件までとします。"),
            change(504, 8, "status", "未対応", "処理中"),
            comment(505, 1, 14, "プルリクエスト #1 を受け付けました。"),
            change(506, 14, "description", &before_the_edit, description_under_review),
        ],
    );
    content.add(
        "issues/1001/comments",
        [comment(491, 3, 5, "定例での決定です。退会した読者の分は、どの API でも返さないでください。")],
    );

    let pushed = |id: u64, title: &str| {
        let commit = format!("https://git.example/moongift/web/commit/{id}a1f0");
        comment(id, 2, 12, &format!("山田 太郎さんがプッシュしました\n\n+ [{title}]({commit}) ({id}a1f0)"))
    };
    content.add(
        "issues/1007/comments",
        [
            comment(511, 3, 9, "人気順は、直近 7 日の閲覧数で決めます。"),
            pushed(512, "Add a column"),
            pushed(513, "Tidy names"),
        ],
    );
    content.add(
        "issues/1011/comments",
        [
            comment(521, 3, 12, &format!("集計の期間は {space_url}/view/MOONGIFT-7#comment-511 の回答のとおりです。")),
            comment(522, 3, 13, &format!("文面は https://www.figma.com/design/sample 、手順は {space_url}/alias/wiki/52 にあります。")),
        ],
    );

    let remark = |id: &str, by, plain: &str| json!({"id": id, "plain": plain, "content": "{}", "statusId": 0, "commentType": "comment", "createdUser": user(by), "created": day(3)});
    let reply = remark("c2", 3, "はい。0 件でも 200 と空の配列を返します。");
    content.add(
        &format!("documents/{SPECIFICATION}/comments"),
        [with(remark("c1", 4, "0 件のときも同じ形ですか？"), json!({"replies": [reply]}))],
    );
}
