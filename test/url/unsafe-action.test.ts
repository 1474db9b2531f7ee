import { expect, test } from 'vitest';
import { looksLikeAction } from '../../shared/url/unsafe-action.ts';

const list = (text) => text.trim().split(/\s+/);

test.for(
  list(`
  /logout /user/sign-out /docs/logout /logout.html /Account/LogOff /wiki/Special:UserLogout /?x=logout /auth/logout_redirect
  /doku.php?id=a&do=edit /doku.php?id=a&do=revert&rev=1 /doku.php?do=draftdel /doku.php?do=admin&sectok=ab12
  /w/index.php?title=A&action=rollback /w/index.php?title=A&veaction=edit /wiki/File:A.png?action=delete
  /index.php?title=A&action=markpatrolled /index.php?title=A&action=watch /wiki/Page/edit /wiki/Page/_edit
  /wp-admin/post.php?post=1&action=trash /wp-admin/comment.php?action=approvecomment&c=2 /x?_wpnonce=0f3a9c1b2d
  /posting.php?mode=quote&p=1 /viewforum.php?f=2&mark=topics /viewtopic.php?t=1&hash=0a1b2c3d /index.php?action=lock;topic=1
  /threads/hello.12/watch /topics/5/lock /t/hello/5/unwatch /vote/5 /notifications/mark-all-read /?add-to-cart=7
  /issues/5/edit /issues/5/close /secure/DeleteIssue!default.jspa?id=1 /pages/editpage.action?pageId=1
  /admin/delete-widget/3 /delete_invoice?id=3 /deleteUser/3 /deleteinvoice.php /blog/delete-post/7 /blog/5/delete
  /?q=node/5/delete /index.php?r=post/update&id=1 /list?delete=5 /list?remove_id=5 /post/5/delete.html
  /course/mod.php?sesskey=AbCdEf /confirm?token=9f8e7d6c /?0123456789abcdef0123456789abcdef=1 /unsubscribe
  /repo/edit/main/README.md /files/delete/a.pdf /admin/bulk/page/move/ /admin/bulk/image/add_tags/
`),
)('%s is an action', (target) => {
  expect(looksLikeAction(`https://site.test${target}`, '')).toBe(true);
});

test.for(
  list(`
  / /docs/editing-files /blog/how-to-delete-a-branch /how-to-delete-a-branch /docs/edit-mode /docs/delete /wiki/Lock
  /blog/remove-background /2024/05/remove-background/ /sql-delete.html /questions/123/delete-a-branch /tag/edit
  /editor /editorial /credits /edition/5 /blog-outline /deleted-scenes /removers /approved-vendors /delivery /catalog-outlet
  /watch /archive/2024 /reports/5 /updates /news/update /lock /docs/how-to-log-out /hotel-del-mar /join
  /icons/delete.png /js/edit.js?token=123456789 /files/a.pdf?token=9f8e7d6c /search?q=delete /doku.php?id=wiki:edit
  /doku.php?id=a&do=revisions /index.php?title=Delete_key&action=history /index.php?action=article&id=3
  /list?pageToken=9f8e7d6c /price?token=bitcoin /a?access_token=__redacted1__ /view?next=/post/5/edit /list?sort=edit
  /bulk/coffee /docs/bulk/move
`),
)('%s is a page', (target) => {
  expect(looksLikeAction(`https://site.test${target}`, '')).toBe(false);
});

test.for([
  ['/s/9', 'Log out', true],
  ['/s/9', 'Log out (ann)', true],
  ['/s/9', '[edit]', true],
  ['/s/9', 'Delete this invoice', true],
  ['/s/9', 'Mark as read', true],
  ['/s/9', '删除', true],
  ['/blog/9', 'Approve', true],
  ['/s/9', 'Delete a branch', false],
  ['/s/9', 'Editing files', false],
  ['/s/9', 'Watch', false],
  ['/docs/sql-delete.html', 'DELETE', false],
  ['/blog/remove-background', 'Remove background', false],
  ['/icons/bin.png', 'Delete', false],
])('%s with the text %s is an action: %s', ([target, text, isAction]) => {
  expect(looksLikeAction(`https://site.test${target}`, text)).toBe(isAction);
});
