import { html as escapingTemplate } from 'hono/html';
import type { HtmlEscapedString } from 'hono/utils/html';

export type Markup = HtmlEscapedString;

/** Lists are joined. Booleans, `null` and `undefined` leave nothing. */
export type Content = Markup | string | number | boolean | null | undefined | Content[];

/** A template that escapes every string put into it. No promise can go in, so none comes out. */
export const html = escapingTemplate as (strings: TemplateStringsArray, ...values: Content[]) => Markup;
