import { makeVar } from '@apollo/client';
import { storedVar } from '../ui/stored-var.ts';

export const languages = { en: 'English', 'zh-CN': '简体中文' };
export type Language = keyof typeof languages;

export function toLanguage(tag: string): Language {
  return tag.startsWith('zh') ? 'zh-CN' : 'en';
}

/** Follows the profile. It is stored too, for the screens that come before sign-in. */
export const language = storedVar('language', (saved) => toLanguage(saved ?? navigator.language));

export const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const timeZone = makeVar(browserZone);
