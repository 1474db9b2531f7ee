import { advice, remark } from './advice.ts';

export const lostAnchor = advice({
  id: 'lost-anchor',
  wording: {
    title: 'Lost anchors on other sites',
    lead: "The other site's page opens, but has no place by the name after the #, so readers land at its top.",
    noun: 'lost anchor',
  },
  whyOff: ({ fragments, external }) =>
    fragments === false || external === false ? "Other sites' anchors were not checked." : null,
  checkLinks: {
    to: (crawl, target) => crawl.lostAnchors(target).length > 0 && !crawl.isSoft404(target),
    check: (crawl, target, name) =>
      crawl.lostAnchors(target).includes(name)
        ? remark(`${crawl.url(target)}#${name}`, `The page has no anchor named ${name}`)
        : null,
  },
});
