import { stem } from 'porter2';

const words = (list: string) => list.trim().split(/\s+/);

/** Words that say nothing of a topic. They are indexed, and asked for only when alone. */
export const STOP_WORDS = new Set(
  words(`
    a an the and or but if so than then as of at by for from in into on onto to with about over
    after before during between up out off again also just very too not no there here i me my we us
    our you your he him his she her it its they them their this that these those am is are was were
    be been being has have had having do does did doing will would shall should can could may might
    must what which who whom whose when where why how any some both each such other many much
    i'm i've i'll i'd we're we've you're don't doesn't didn't isn't`),
);

/** A stemmer cannot know that "bought" is "buy". Forms that are also common nouns are left out. */
const IRREGULAR = new Map(
  words(`
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought
    catch:caught choose:chose,chosen come:came deal:dealt draw:drew,drawn drink:drank,drunk
    drive:drove,driven eat:ate,eaten fall:fell,fallen feel:felt fight:fought find:found
    fly:flew,flown forget:forgot,forgotten get:got,gotten give:gave,given go:went,gone,goes
    grow:grew,grown hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lead:led
    learn:learnt lend:lent lose:lost make:made mean:meant meet:met pay:paid ride:rode,ridden run:ran
    say:said see:saw,seen seek:sought sell:sold send:sent sing:sang,sung sit:sat sleep:slept
    speak:spoke,spoken spend:spent stand:stood steal:stole,stolen swim:swam take:took,taken
    teach:taught tell:told think:thought throw:threw,thrown understand:understood wake:woke,woken
    wear:wore,worn win:won write:wrote,written child:children foot:feet man:men mouse:mice
    tooth:teeth wife:wives woman:women`).flatMap((entry) => {
    const [base = '', ...forms] = entry.split(/[:,]/);
    return forms.map((form) => [form, base]);
  }),
);

const ENDINGS = words(`
  ing ings ed es er ly ies ied ation ations ization ational ness ment ments ement ity ities ive
  ively able ible ance ence ent ant al ally ical ous ful ism ion ions ize ate ated ating`);

export function stemOf(word: string): string {
  return stem(IRREGULAR.get(word) ?? word);
}

/** The stems of words that go on from a half-typed ending, as "plan" does from "planni". */
export function stemsAhead(typed: string): string[] {
  const whole = ENDINGS.flatMap((ending) =>
    Array.from(ending.slice(1), (_, at) => at + 1)
      .filter((length) => typed.length - length >= 3 && typed.endsWith(ending.slice(0, length)))
      .map((length) => typed + ending.slice(length)),
  );
  if (/(.)\1$/.test(typed)) whole.push(`${typed}ing`);
  return [...new Set(whole.map(stemOf))];
}
