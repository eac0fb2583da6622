//! Every route that code outside this module can ask for, by the thing that owns it.
//!
//! A route is a variant and never a text, and a [`Resource`](super::Resource) cannot be extended. So
//! nothing that starts from an allowed thing can end at another project's.

use super::{Id, IdOrKey, IssueId, RepoName, UserId};

/// The path below a route's owner. No type outside this module can be one.
pub trait Route: sealed::Path {}

impl<R: sealed::Path> Route for R {}

pub(super) mod sealed {
    pub trait Path {
        fn segments(&self) -> Vec<String>;
    }
}

/// An enum of routes, each with the segments of its path.
macro_rules! routes {
    ($(#[$doc:meta])* $name:ident { $($route:ident $(($($id:ident: $kind:ty),*))? => [$($segment:expr),*],)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub enum $name {
            $($route $(($($kind),*))?,)*
        }

        impl sealed::Path for $name {
            fn segments(&self) -> Vec<String> {
                match self {
                    $(Self::$route $(($($id),*))? => vec![$($segment.to_string()),*],)*
                }
            }
        }
    };
}

pub type RepoRef = IdOrKey<Id, RepoName>;

routes! {
    /// What belongs to no project, and so is the same behind any fence.
    SpaceRoute {
        Space => ["space"],
        Myself => ["users", "myself"],
        Priorities => ["priorities"],
        Resolutions => ["resolutions"],
        RateLimit => ["rateLimit"],
    }
}

routes! {
    /// What cannot be confined to projects. A fence refuses it.
    UnfencedRoute {
        Projects => ["projects"],
        NotificationCount => ["notifications", "count"],
        AllNotificationsRead => ["notifications", "markAsRead"],
        NotificationRead(id: Id) => ["notifications", id, "markAsRead"],
        StarCount(user: UserId) => ["users", user, "stars", "count"],
        WatchCount(user: UserId) => ["users", user, "watchings", "count"],
    }
}

routes! {
    ProjectRoute {
        Itself => [],
        Users => ["users"],
        Statuses => ["statuses"],
        IssueTypes => ["issueTypes"],
        Categories => ["categories"],
        CustomFields => ["customFields"],
        Versions => ["versions"],
        Version(id: Id) => ["versions", id],
        Repositories => ["git", "repositories"],
    }
}

routes! {
    RepoRoute {
        Itself => [],
        PullRequests => ["pullRequests"],
        PullRequestCount => ["pullRequests", "count"],
        PullRequest(number: Id) => ["pullRequests", number],
        Comments(number: Id) => ["pullRequests", number, "comments"],
        Comment(number: Id, id: Id) => ["pullRequests", number, "comments", id],
    }
}

routes! {
    IssueRoute {
        Itself => [],
        Comments => ["comments"],
        Comment(id: Id) => ["comments", id],
        RelatedIssues => ["relatedIssues"],
        RelatedIssue(id: IssueId) => ["relatedIssues", id],
    }
}

routes! {
    WikiRoute {
        Itself => [],
        History => ["history"],
    }
}

routes! {
    DocumentRoute {
        Itself => [],
        Content => ["content"],
        Comments => ["comments"],
    }
}

routes! {
    WatchRoute {
        Itself => [],
        Read => ["markAsRead"],
    }
}
