// What pages say that stand in for others. A match is only a sign: other evidence decides.

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');
/** Matches words that are a whole part of the title, which is the first line. */
const inTitle = (words: string): string => `^([^\\n]*[|:–—-] )?(${words})( ?[|:–—-] |\\W*\\n)`;

export const NOTICE = anyOf(
  // The bare word names a trade too.
  inTitle('((site|scheduled) )?(maintenance|wartung|mantenimiento|manutenzione|manutenção|onderhoud)'),
  '(down|closed|offline|unavailable) for (\\w+ )?maintenance|(under(going)?|performing|doing) (\\w+ )?maintenance',
  'maintenance (mode|in progress|en cours)|be (right back|back (soon|shortly))|account (has been |is )?suspended',
  '(site|service|server|we are|we.re) (is )?temporarily (unavailable|offline|down)',
  'wartungs(arbeiten|modus)|\\be[nm] (maintenance|mantenimiento|manutenção)|\\bin (manutenzione|onderhoud)',
  'przerwa techniczna|технические работы|メンテナンス中|[维維][护護]中|正在[维維][护護]|점검 ?중',
);

export const LOCKED = anyOf(
  '(log.?in|sign.?in|authentication) (is )?required|(must|need to) (be )?(log|sign)(ged|ed)?.?in to (view|see|access)',
  'anmeldung erforderlich|connexion (nécessaire|requise)',
);

/** Before a visitor may go on. */
export const QUESTION = anyOf(
  inTitle('(log|sign).?in|anmelden|connexion|iniciar sesión'),
  'before you continue|(are you|you must be|i am) (over |at least |of legal )?(18|21|drinking age)|age (verification|check)',
  '(select|choose) your (country|region|language)|not available in your (country|region)',
  'wählen sie ihr(e sprache| land)|choisissez votre (pays|langue)|(elige|selecciona) tu (país|idioma)|(bist du|sind sie) (schon |über )?1[68]',
);

export const MISSING = anyOf(
  'not (be(en)? )?found|(can.?t|cannot|could ?n.?t) (seem to )?(find|be found)|nothing (was )?found|no such page',
  '(sorry|oops|whoops|uh.oh)\\b.{0,60}\\b(lost|missing|gone|moved|wrong turn)\\b|(is|went|gone) missing|nothing (to see )?here',
  '(doesn.?t|does not|no longer) exist|no longer available|(has been|was) (removed|deleted)',
  'nicht (mehr )?(gefunden|vorhanden)|existiert (leider )?nicht|niet gevonden|bestaat niet',
  'introuvable|non trouvée?|n.existe (pas|plus)|n(o|ão) (se |foi )?(encontr|existe)|non (trovat|esiste)|nu a fost găsit',
  'inte hittas|hittades inte|ikke (fundet|funnet)|finnes ikke|ei löy(dy|tynyt)|nem található|bulunamad|δεν βρέθηκε',
  'nie znalezion|nie (została znaleziona|istnieje)|nenalezen|nebyla nalezena|не найден|не существует|не знайден',
  'tidak ditemukan|không tìm thấy|ไม่พบ|नहीं मिल|غير موجود|لم يتم العثور|לא נמצא|یافت نشد',
  '見つかりません|存在しません|找不到|未找到|不存在|찾을 수 없',
);

/** The number also names cars, rooms and area codes, so it must stand alone or after a word for an error. */
export const MISSING_CODE = anyOf(
  '(^|\\n|[|:–—-] |http )(404|410)( ?[|:–—-]|[.!]|\\s*$|\\n)|\\n404\\b',
  '(err\\w+|fehler|fout|błąd|chyba|hata|ошибка|oops\\W*) 404\\b|\\b404[ -]?(err|fehler|page|エラー|错误)',
);

export const ERROR = anyOf('\\b(error|fehler|erreur|errore|erro|oops|sorry|50[0-4])\\b|went wrong|ошибка|エラー|错误');

/** A site's domain is for sale, has lapsed or was never put to use. A shop speaks of "domains", and of others than "this". */
export const PARKED = anyOf(
  '(this|the) (domain|web ?site|web page)( name| registration)?( \\S+\\.\\w+)? ' +
    '(is|may be|might be|has( been)?) (now |currently |available )?(for sale|parked|expired|suspended)',
  '(buy|purchase) this domain|account (has been |is )?suspended',
  inTitle('(domain|(web)?site) (name )?(is )?(for sale|parked|expired|suspended|not found)|parked domain'),
  'diese (domain|webseite) (steht zum verkauf|kaufen|ist (geparkt|zu verkaufen)|wurde (\\S+ ){0,3}registriert)|domain im kundenauftrag',
  'ce (nom de )?domaine est (à vendre|en vente)|este dom[ií]nio (está|puede estar) (en venta|a la venta|à venda)',
  'questo dominio è in vendita|(dit domein|deze domeinnaam) is (te koop|gereserveerd|geregistreerd)|domena (\\S+ )?(jest )?na sprzedaż',
  'домен (\\S+ )?(прода[её]тся|припаркован)|このドメインは.{0,20}(販売|売り出し|期限)|域名.{0,6}(出售|过期|到期)',
);

/** Some domain is, as a shop may say too. */
export const ON_SALE = anyOf(
  '\\w\\.\\w+(:\\d+)? (is|may be|steht|ist|est|está) (for sale|parked|zum verkauf|zu verkaufen|à vendre|en venta)',
  '(\\bdom(ain|aine|ein|[ií]nio|ena|éna|än)|домен)\\s[^.\\n]{0,30}' +
    '(for sale|verkauf|à vendre|en vent[ae]|vendita|à venda|te koop|sprzedaż|na prodej|till salu|прода)',
);

/** The titles of the pages that web servers and hosting panels come with. */
export const DEFAULT_TITLE = anyOf(
  '^(welcome to (nginx|openresty)(!| on .*)|apache2 \\w+ default page.*|test page for the (apache|nginx|http) .*|' +
    'http server test page .*|iis\\d|iis windows( server)?|caddy works!|(domain|web server.s) default page|default web site page)$',
);

const TO_COME =
  'coming soon|launching soon|under construction|im aufbau|en construction|en construcción|in costruzione';

/** The words also announce an album or a shop's new wing, so they must head the page, or speak of the site. */
export const TEASER = anyOf(
  inTitle(TO_COME),
  `(^|\\n)(${TO_COME}|it works!)\\W*($|\\n|[.!…] )|(site|seite|sitio|sito)( web)? (is |ist |est |está )?(currently |still )?(${TO_COME})`,
  'hier entsteht (\\S+ ){0,3}(internet|web|homepage)|future home of|сайт (находится )?в разработке|网站建设中',
);
