const MAX_LENGTH = 4000;
const MIN_WORDS = 3;

const QUOTED = /```[^]*?(?:```|$)|(?:^|\n)[ \t]*>.*/g;
/** Ends at punctuation, but not at the dot of a number or an address. */
const CLAUSE = /(?:[^.!?:;。！？：；，,\n]|[.:,](?=\S))+[.!?。！？]?/g;
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[\p{L}\p{N}][\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Hangul}\p{sc=Arabic}\p{sc=Greek}\p{N}-]*/gu;

const LASTING =
  /\b(?:remember|always|never|prefers?|from now on|in (?:the )?future|every time|call me|i'm|i’m)\b|记住|记得|以后|今后|总是|每次|不要|喜欢|叫我|我是|我叫/i;
const QUESTION =
  /[?？]$|[吗呢][。]?$|^(?:what|which|who|where|when|why|how|is|are|do|does|did|can|could|would|will|should)\b|什么|怎么|哪[个些里儿]|多少/i;
const REQUEST =
  /^(?:(?:ok|okay|now|then|and|also|please)\s+)*(?:add|answer|archive|assign|book|cancel|change|check|continue|count|create|delete|draft|draw|explain|find|fix|get|give|go|help|list|look|make|mark|move|open|plan|put|read|remind|remove|rename|reply|run|say|schedule|search|send|set|show|summari[sz]e|tell|translate|try|undo|update|write)\b|^(?:请|帮|把|给我|创建|新建|添加|删除|列出|查|搜|写|总结|翻译|提醒|继续|用)/i;
const PLEASANTRY =
  /^(?:thanks|thank you|good (?:morning|afternoon|evening|night|job)|(?:that |it )?(?:looks|sounds) (?:good|great)|see you)\b|^(?:谢谢|多谢|辛苦|好的|早上好)/i;

/** The start of a message, without code and quotations, which are somebody else's words. */
export function ownWordsOf(text: string): string {
  return text.slice(0, MAX_LENGTH).toWellFormed().replaceAll(QUOTED, '').trim();
}

/** Only questions, requests and pleasantries, so that asking a model what it teaches would be waste. */
export function isChatter(text: string): boolean {
  return (ownWordsOf(text).match(CLAUSE) ?? []).every((written) => {
    const clause = written.trim();
    if (LASTING.test(clause) && !/[?？]$/.test(clause)) return false;
    const isShort = (clause.match(WORD) ?? []).length < MIN_WORDS;
    return isShort || [QUESTION, REQUEST, PLEASANTRY].some((pattern) => pattern.test(clause));
  });
}
