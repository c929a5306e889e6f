import { createInstance } from 'i18next';
import { language } from './language.ts';

type English = string | { one: string; other: string };
type Entry = readonly [english: English, chinese: string];

type Placeholders<Text> = Text extends `${string}{{${infer Name}}}${infer Rest}`
  ? Name | Placeholders<Rest>
  : never;

type Values<Names extends string> = [Names] extends [never]
  ? []
  : [values: Record<Names, string | number>];

export type Translate<Strings extends Record<string, Entry>> = <Key extends keyof Strings & string>(
  key: Key,
  ...values: Values<Placeholders<Strings[Key][1]>>
) => string;

const i18n = createInstance();
void i18n.init({
  resources: {},
  initAsync: false,
  keySeparator: false,
  // React escapes what it renders.
  interpolation: { escapeValue: false },
});

/**
 * Declares a feature's strings, each as `[English, Chinese]`, and gives the function that reads
 * them. A missing translation, an unknown key or a missing `{{value}}` fails the type check.
 */
export function defineStrings<const Strings extends Record<string, Entry>>(
  feature: string,
  strings: Strings,
): Translate<Strings> {
  for (const [key, [english, chinese]] of Object.entries(strings)) {
    const forms =
      typeof english === 'string'
        ? { [key]: english }
        : { [`${key}_one`]: english.one, [`${key}_other`]: english.other };
    i18n.addResources('en', feature, forms);
    i18n.addResources('zh-CN', feature, { [key]: chinese });
  }
  return (key: string, ...[values]: Record<string, string | number>[]) =>
    i18n.t(key, { ...values, ns: feature, lng: language() });
}
