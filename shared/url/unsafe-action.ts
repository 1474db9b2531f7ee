import { unescape as percentDecode } from 'node:querystring';
import { kindByName } from '../model/kind.ts';
import { pathOf, targetOf } from './url-parts.ts';

const LOG_OUT = '(log|sign)[-_ +]?(out|off)(?![a-z])|end[-_]?session|abmelden|d[eé]connexion|退出|注销|登出';
const DELETE = 'delete(?!d)|destroy|remove(?!d)|unsubscribe|revoke|(del|trash|purge)(?![a-z])|删除';
const IN_URL = new RegExp(`(?<![a-z])(${LOG_OUT}|${DELETE})|logout|signout`, 'i');
const AS_TEXT = new RegExp(`^\\P{L}*(${LOG_OUT}|delete|remove|删除)(\\s+\\S+){0,2}\\P{L}*$`, 'iu');

/** Whether following a link while logged in might end the session or destroy something. */
export function looksLikeAction(url: string, linkText: string): boolean {
  const kind = kindByName(pathOf(url));
  if (kind === 'image' || kind === 'css' || kind === 'script') return false;
  const words = percentDecode(targetOf(url)).replace(/([a-z])([A-Z])/g, '$1-$2');
  return IN_URL.test(words) || AS_TEXT.test(linkText);
}
