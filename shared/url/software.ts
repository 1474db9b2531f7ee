/** What is particular to one program that sites run. Patterns for URLs are tried on the decoded path and query. */
export interface Software {
  /** How its `<meta name=generator>` begins. */
  name: string;
  /** The address in one of its pages' `link` elements. It tells the program where the generator was taken out. */
  signature?: RegExp;
  /** Finds in a page's links, one a line, what differs between installations. Its first group goes to the next two. */
  landmark?: RegExp;
  views(landmark: string | undefined): RegExp;
  /** What is needed, and has many URLs, such as a list of all pages. One is read for each different match. */
  once?(landmark: string | undefined): RegExp;
  /** Patterns for start tags, as written. */
  missing?: {
    /** A link to a page that does not exist. */
    link: RegExp;
    /** The same, where that is unmistakable even without a generator. */
    anywhere: RegExp;
    /** An element whose links the program wrote, and no editor. */
    notIn?: RegExp;
  };
}

const literal = (text: string): string => text.replace(/\W/g, '\\$&');
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));
const hasClass = (name: string): string => `\\sclass=["']?(?:[\\w -]* )?${name}(?![\\w-])`;

const specialPage = (namespace = 'Special'): string => `(?:[?&]title=|/)(?:Special|${literal(namespace)}):`;
/** `SpecialPages` and `AllPages`, as `languages/messages` names them. */
const SPECIAL_LISTS =
  'SpecialPages|AllPages|Spezialseiten|Alle_Seiten|Pages_spéciales|Toutes_les_pages|PáginasEspeciales|Todas|' +
  'PagineSpeciali|TutteLePagine|SpecialePaginas|AllePaginas|Páginas_especiais|Todas_as_páginas|Strony_specjalne|' +
  'Wszystkie_strony|Specialsidor|Alla_sidor|Speciální_stránky|Všechny_stránky|Спецстраницы|Все_страницы|' +
  'Спеціальні_сторінки|Усі_сторінки|特別ページ一覧|ページ一覧|特殊页面|所有页面|특수문서|모든문서';
/** A README shows and links such files by their raw address. */
const NO_ATTACHMENT = '(?!.*\\.(?:png|jpe?g|gif|svg|webp|pdf)\\b)';

export const SOFTWARE: Software[] = [
  {
    name: 'MediaWiki',
    signature: /\/load\.php\?.*\bonly=styles/,
    // The namespace of special pages is in the wiki's language.
    landmark: /[?&]title=([^:&\n]+):[^&\n]*&(?:feed=atom$|returnto=)/m,
    views: (namespace) =>
      anyOf(
        '[?&]action=(?:edit|submit|formedit|history|info|credits|purge|(?:un)?watch|delete|(?:un)?protect|rollback|revert|markpatrolled)\\b',
        '[?&](?:oldid=|diff=|veaction=|mobileaction=|printable=|redirect=no|feed=)',
        `${specialPage(namespace)}(?!(?:FilePath|Redirect|MyLanguage)/)`,
      ),
    once: (namespace) => anyOf(`${specialPage(namespace)}(?:${SPECIAL_LISTS})(?:&from=[^&]*)?$`),
    missing: {
      link: anyOf(hasClass('new')),
      anywhere: anyOf(`(?=.*redlink=1)^.*${hasClass('new')}`),
      // Tabs, users' pages and categories work without a text of their own.
      notIn: /\sid=["']?(?:(?:p|pt|ca)-|catlinks)|\brel=["']?discussion|\bmw-user(?:link|toollinks)/,
    },
  },
  {
    name: 'DokuWiki',
    signature: /\/lib\/exe\/css\.php/,
    landmark: /^(.*)\/lib\/exe\//m,
    views: () =>
      anyOf(
        '[?&]do=(?:edit|source|revisions|diff|backlink|recent|media|search|log(?:in|out)|register|resendpwd|profile|admin|subscribe|export_\\w+)?(?:&|$)',
        '[?&]rev=\\d{10}',
        '/lib/exe/(?:detail|taskrunner|indexer)\\.php|/_(?:detail|export)/|/feed\\.php',
      ),
    once: () => /(?<=[?&])(?:do=index|idx=[^&]*)$/,
    // A missing picture or file answers 404 by itself.
    missing: {
      link: anyOf(hasClass('wikilink2')),
      anywhere: anyOf(hasClass('wikilink2')),
      notIn: /^a\b.*\sclass=["']media /s,
    },
  },
  {
    name: 'WordPress',
    signature: /\/wp-(?:includes|content)\//,
    views: () => /[?&]replytocom=|\/wp-login\.php|(?:\/wp-json|[?&]rest_route=)\/(?:wp\/v2\/|$)/,
  },
  {
    name: 'gitweb',
    views: () =>
      anyOf(
        '[?;]a=(?:(?:short)?log|commit|(?:commit|blob)diff|patch(?:es)?|history|blame|snapshot|search|tags?|heads|remotes|rss|atom|opml|project_index)',
        `^${NO_ATTACHMENT}.*[?;]a=blob_plain`,
        '[?;](?:o=|hb=(?!HEAD))',
      ),
    once: () => /^.*;a=(?:tree|blob)(?:;f=[^;]*)?(?=(?:(?:;h=\w+)?;hb=HEAD)?$)/,
  },
  {
    name: 'cgit',
    // The repository's own path. The list of repositories has none.
    landmark: /^https?:\/\/[^/]*(.*)\/atom\/.*\?h=/m,
    views: (repository) =>
      repository === undefined
        ? /\?[sq]=/
        : anyOf(
            `^${literal(repository)}/(?:log|commit|(?:raw)?diff|patch|blame|snapshot|refs|tag|stats|atom|${NO_ATTACHMENT}plain)(?:[/?]|$)`,
            `^${literal(repository)}/.*[?&](?:id|h)=`,
          ),
  },
];

export const softwareOf = (generator: string): Software | undefined =>
  SOFTWARE.find(({ name }) => generator.startsWith(name));

export const softwareLoading = (href: string): Software | undefined =>
  SOFTWARE.find(({ signature }) => signature?.test(href));
