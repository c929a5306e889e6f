import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import { client } from '../api/client.ts';
import { listen } from '../api/listen.ts';
import { SendToTerminalDocument, TerminalDocument } from '../generated/graphql.ts';
import { showError } from '../ui/toasts.tsx';

const MAX_SENT_LENGTH = 50_000;

/** Draws a terminal in an element, joined to a new shell, until the result is called. */
export function startShell(
  element: HTMLElement,
  conversationId: string | undefined,
  onEnd: () => void,
) {
  const terminal = new Terminal({
    fontFamily: getComputedStyle(element).fontFamily,
    fontSize: 13,
    lineHeight: 1.25,
    cursorBlink: true,
    minimumContrastRatio: 4.5,
    scrollback: 5000,
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(element);
  // The shell takes Tab, so the keyboard needs another way out.
  terminal.attachCustomKeyEventHandler((event) => !(event.key === 'Tab' && event.shiftKey));
  const stopColouring = followTheme(terminal, element);
  fit.fit();
  terminal.focus();
  const resizing = new ResizeObserver(() => fit.fit());
  resizing.observe(element);

  const keyboard = keyboardOf(terminal);
  const stop = listen(
    TerminalDocument,
    { conversationId, columns: terminal.cols, rows: terminal.rows },
    {
      onData({ terminal: { terminalId, text } }) {
        keyboard.sendTo(terminalId);
        terminal.write(text);
      },
      onEnd() {
        stop();
        terminal.options.disableStdin = true;
        onEnd();
      },
    },
  );
  return () => {
    stop();
    stopColouring();
    resizing.disconnect();
    terminal.dispose();
  };
}

/** Sends one request at a time, so that keys arrive in order. Those typed meanwhile go together. */
function keyboardOf(terminal: Terminal) {
  let id: string | undefined;
  let unsent: string | null = null;
  let isSending = false;
  const flush = async () => {
    if (isSending || !id) return;
    isSending = true;
    while (unsent !== null) {
      const text: string = unsent.slice(0, MAX_SENT_LENGTH).replace(/[\uD800-\uDBFF]$/, '');
      unsent = unsent.slice(text.length || 1) || null;
      const variables = { id, text, columns: terminal.cols, rows: terminal.rows };
      await client
        .mutate({ mutation: SendToTerminalDocument, variables, fetchPolicy: 'no-cache' })
        .catch(showError);
    }
    isSending = false;
  };
  const add = (text: string) => {
    unsent = (unsent ?? '') + text;
    void flush();
  };
  terminal.onData(add);
  terminal.onResize(() => add(''));
  return {
    sendTo(terminalId: string) {
      id = terminalId;
      void flush();
    },
  };
}

/** xterm takes no CSS variables, so it is given the element's colours whenever they may have changed. */
function followTheme(terminal: Terminal, element: HTMLElement): () => void {
  const apply = () => {
    const { color, backgroundColor } = getComputedStyle(element);
    terminal.options.theme = {
      foreground: color,
      cursor: color,
      background: backgroundColor,
      selectionBackground: '#88888855',
    };
  };
  const scheme = matchMedia('(prefers-color-scheme: dark)');
  const root = new MutationObserver(apply);
  root.observe(document.documentElement, { attributes: true });
  scheme.addEventListener('change', apply);
  apply();
  return () => {
    root.disconnect();
    scheme.removeEventListener('change', apply);
  };
}
